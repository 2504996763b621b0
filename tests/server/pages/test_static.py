import re

from aulari.server.web.routes.pages import STATIC

LANGUAGES = {"en", "es", "ca", "eu"}
NAMESPACE = "http://www.w3.org/2000/svg"


def test_every_text_has_four_languages_with_the_same_placeholders(windows):
    names = [path.name for path in (STATIC / "texts").glob("*.js")]
    load = (
        "names => Promise.all(names.map(async n => (await import(`/static/texts/${n}`)).default))"
    )
    files = windows.open("/static/icon.svg").evaluate(load, names)
    assert len(files) > 1
    for name, texts in zip(names, files, strict=True):
        for key, text in texts.items():
            assert set(text) == LANGUAGES, (name, key)
            forms = [[own] if isinstance(own, str) else own for own in text.values()]
            assert all(len(own) in (1, 2) and all(own) for own in forms), (name, key)
            # The form for one may spell the number out, so only the last must have them all.
            wanted = placeholders(forms[0][-1])
            for own in forms:
                assert placeholders(own[-1]) == wanted >= placeholders(own[0]), (name, key)


def placeholders(text):
    return set(re.findall(r"\{(\w+)\}", text))


def test_no_file_names_another_site_or_turns_text_into_markup():
    forbidden = re.compile(
        r"https?://\w|[\"'`(]//\w|innerHTML|outerHTML\s*=|insertAdjacentHTML|document\.write"
    )
    files = [path for path in STATIC.rglob("*") if path.is_file()]
    assert files
    for path in files:
        assert not forbidden.findall(path.read_text("utf-8").replace(NAMESPACE, "")), path


def test_the_shell_preloads_the_modules_that_every_page_needs():
    needed, waiting = set(), [STATIC / "app.js"]
    while waiting:
        module = waiting.pop()
        names = re.findall(r'from "(.+)";', module.read_text("utf-8"))
        found = {(module.parent / name).resolve() for name in names} - needed
        needed |= found
        waiting += found
    shell = (STATIC / "index.html").read_text("utf-8")
    preloaded = re.findall(r'modulepreload" href="/static/(.+?)"', shell)
    assert {(STATIC / name).resolve() for name in preloaded} == needed
