"""The function words of each language. They are still indexed, but never group or name documents."""

from functools import cache

from whoosh.lang.stopwords import stoplists

from repository.analysis.tokens import fold

_ADDED = {
    "en": """
        able across actually ago almost along already also although always among amongst another anybody anyone
        anything anyway anywhere aren around away became become becomes behind beside besides beyond cannot
        could couldn d despite didn doesn done e eg either else enough especially etc even ever every everybody
        everyone everything g gets get getting got hadn hasn haven hence however ie indeed instead isn least less
        let lets like likely ll m many may maybe might much must mustn namely neither never nevertheless nobody
        none nothing often one ones onto others otherwise per perhaps please probably quite rather re really
        said say says seem seemed seems several shall shouldn simply since somebody somehow someone something
        sometimes somewhat somewhere still therefore though throughout thus together toward towards two unless
        upon us use used uses using usually various ve versus via vs wasn well weren whatever whenever whereas
        wherever whether whose within without won would wouldn yes yet
    """,
    "es": """
        ademas ahi ahora algun alguna alguno alli aquel aquella aquellas aquellos aqui asi aun aunque bajo bien
        cada casi cuales cualquier cuanto cuya cuyo debe deben dentro despues dos embargo entonces haber hace
        hacer hacia incluso luego mediante menos mientras misma mismas mismo mismos ningun ninguna podra podria
        pueda puede pueden pues segun ser si sido siempre sino solo tal tan tener toda todas tras usar utilizar
        varias varios vez
    """,
    "ca": """
        a abans aixi aixo al aleshores algu algun alguna algunes alguns alla allo als altra altre altres amb
        aquell aquella aquelles aquells aquest aquesta aquestes aquests aqui ara be cada cal cap com contra d de
        del dels des despres dins doncs dos durant e el ell ella elles ells els em en encara ens entre era eren
        es essent esta estan estar estat et ets fa fan fer fet fins fou ha han has haver havia he hem heu hi ho i
        ja jo l la les li llavors llur llurs m mai mateix mateixa mateixes mateixos me mentre menys mes meu meus
        meva meves mitjancant molt molta moltes molts n ne ni no nomes nosaltres nostra nostre nostres o on pas
        pel pels per pero perque poc podeu podem poden podria pot potser qual quals qualsevol quan quant que qui
        quin quina quines quins res s se segons sempre sense ser sera seran seu seus seva seves si sigui
        siguin sino sobre soc som son sota sou t tal tambe tampoc tan tant te tenen tenir teu teus teva teves tot
        tota totes tots tu un una unes uns us va vam van vareu varen vau vosaltres vostra vostre vostres
    """,
    "fr": "a ainsi aussi cela cet cette comme dont elles entre etre ils les leurs peut plus sans tous tout tres",
    "it": "cosi deve dovrebbe essere ogni possono puo quando quindi solo",
    "zh": """
        的 了 和 是 在 与 與 或 也 就 都 而 及 这 這 那 个 個 之 被 把 从 從 于 於 们 們
        我 你 它 其 一 不 为 為 此 该 該 有 将 將 如 果 但 以 可
    """,
    "ja": " ".join(map(chr, range(0x3041, 0x3097))),  # hiragana, in which particles and endings are written
}
_CONTENT = {"es": "estado estados sentido sentidos"}  # nouns that the Snowball lists take for verbs

_OTHER_SCRIPTS = ("ar", "bg", "el", "fa", "he", "hi", "ja", "ko", "ru", "th", "uk", "zh")

LISTED = ("en", *sorted((stoplists.keys() | _ADDED.keys()) - {"en"}))


@cache
def stop_words(language: str) -> frozenset[str]:
    """The folded stop words of a language: none where it has no list."""
    listed = {*map(fold, stoplists.get(language, ())), *_ADDED.get(language, "").split()}
    if language in _OTHER_SCRIPTS:  # English passages are common there, and no word can be mistaken for one of theirs
        listed |= stop_words("en")
    return frozenset(listed.difference(_CONTENT.get(language, "").split()))
