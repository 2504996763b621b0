"""The small words of each language that tell where a line may break."""

from functools import cache
from typing import NamedTuple

from aulari.runtime.languages import base_language


class Grammar(NamedTuple):
    conjunctions: frozenset[str]
    prepositions: frozenset[str]
    articles: frozenset[str]
    """With the possessives, and the prepositions that hold an article."""
    leaning_forward: frozenset[str]
    """Pronouns, auxiliaries and the like, which belong with the next word."""
    leaning_back: frozenset[str]
    """Postpositions, auxiliaries and the like, which belong with the word before."""
    articles_after: frozenset[str]


def _grammar(
    conjunctions: str = "",
    prepositions: str = "",
    articles: str = "",
    forward: str = "",
    back: str = "",
    articles_after: str = "",
) -> Grammar:
    lists = conjunctions, prepositions, articles, forward, back, articles_after
    return Grammar(*(frozenset(words.split()) for words in lists))


_GRAMMARS = {
    "en": _grammar(
        "and but or nor so because although though while whereas if unless when where which who"
        " whose that since until whether how what why",
        "of in on at to for from with without by about into onto over under between through"
        " during before after against among as than like",
        "a an the my your his its our their every",
        "each these those some any no very i we they he she may might must shall should will"
        " would can could cannot can't don't doesn't didn't won't not we're we'll we've i'm i'll"
        " i've you'll you're they're let's gonna most such",
    ),
    "es": _grammar(
        "y e o u ni pero sino porque aunque mientras si cuando donde que quien como pues cuyo cuya",
        "a al ante bajo con contra de del desde durante en entre hacia hasta mediante para por"
        " según sin sobre tras",
        "el la los las lo un una unos unas al del mi mis tu tus su sus nuestro nuestra nuestros"
        " nuestras cada",
        "este esta estos estas ese esa esos esas muy tan no se me te le les nos he has ha han hemos"
        " había cualquier algún alguna algunos algunas otro otra otros otras todos todas",
    ),
    "ca": _grammar(
        "i o ni però sinó perquè encara mentre si quan on que qui com doncs",
        "a al als amb contra de del dels des durant en entre fins per pel pels segons sense sobre"
        " sota cap",
        "el la els les un una uns unes al als del dels pel pels meu meva seu seva seus seves nostre"
        " nostra nostres cada",
        "aquest aquesta aquests aquestes molt no es em et li ens us hi ho he ha han hem va van",
    ),
    "eu": _grammar(
        "eta edo ala baina baizik ordea beraz nahiz baldin zeren alegia",
        forward="ez oso bi hiru lau zenbait hainbat nire zure bere gure haien beste",
        back="hau hori hura hauek horiek haiek ere da dira zen ziren du dute dut dugu"
        " ditu dituzte ditugu zuen zuten dago daude buruz gabe arte bezala bidez arabera behar",
        articles_after="bat batzuk",
    ),
    "gl": _grammar(
        "e ou nin pero senón porque aínda mentres se cando onde que quen como pois",
        "ao á con contra de do da dos das desde durante en entre ata para por polo pola sen sobre",
        "o a os as un unha uns unhas ao á do da dos das na nas polo pola meu miña seu súa cada",
        "este esta estes estas ese esa moi non",
    ),
    "pt": _grammar(
        "e ou nem mas porque embora enquanto se quando onde que quem como pois",
        "ao à com contra de do da dos das desde durante em no na entre até para por pelo pela sem"
        " sobre",
        "o a os as um uma uns umas ao à do da dos das no na nas pelo pela meu minha seu sua cada",
        "este esta estes estas esse essa muito não",
    ),
    "fr": _grammar(
        "et ou ni mais car donc parce puisque lorsque si quand où que qui dont comme",
        "à au aux avec chez contre dans de des du depuis en entre par pendant pour sans selon sous"
        " sur vers",
        "le la les un une des du au aux d'un d'une mon ma mes sa ses notre nos votre vos leur leurs"
        " cet cette ces chaque",
        "ce je tu il elle on nous vous ils elles ne se très",
        "pas",
    ),
    "it": _grammar(
        "e o né ma però perché mentre se quando dove che chi come quindi",
        "a al alla con da dal dalla di del della dei delle in nel nella per su sul sulla tra senza",
        "il lo la i gli le un uno una al alla dal dalla del della dei delle nel nella sul sulla"
        " ogni",
        "questo questa questi queste molto non si mi ti ci ho ha hanno",
    ),
    "de": _grammar(
        "und oder aber sondern denn weil dass ob wenn als während obwohl damit wie wo",
        "an am auf aus bei beim durch für gegen in im mit nach ohne über um unter von vom vor zu"
        " zum zur zwischen",
        "der die das den dem des ein eine einen einem einer eines am beim im vom zum zur",
        "diese dieser dieses jede jeder jedes kein keine sehr",
    ),
}


@cache
def grammar_of(language: str | None) -> Grammar:
    """An empty one for a language that is not known."""
    return _GRAMMARS.get(base_language(language) if language else "", _grammar())
