from aulari.runtime import progress


def test_a_listener_hears_the_share_of_each_task_in_turn():
    heard = []
    with progress.reported_to(heard.append):
        for total in 4, 2:
            with progress.task("Working", total) as advance:
                advance(1), advance(2)
    assert heard == [0, 0.25, 0.75, 0, 0.5, 1]
