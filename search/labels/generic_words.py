"""Lists the words that say too little to name a group.

Words are matched by their folded form, not by their stem, which "important" shares with "import".
"""

from functools import cache

import numpy as np

from repository.analysis.analyser import terms
from repository.analysis.tokens import fold
from search.features.token_stream import joined_runs
from search.labels.cue_words import forms_of

# Their regular forms count too, so a verb whose -ing form is a subject (learning, testing) is not here.
_ENGLISH_VERBS = """
    accept achieve add admit agree allow announce apologize appear apply appreciate argue arrive ask assume attach
    attempt avoid begin believe belong bother bring call care carry cause change choose claim come compare complain
    concern consider consist contain continue contribute correspond create deal decide define denote depend describe
    determine discuss doubt end enjoy ensure exist expect explain fail feel figure find finish fix follow forget give
    go guess happen hate hear help hold hope illustrate imagine imply include indicate intend introduce involve keep
    know leave like look love make mean mention miss need note notice obtain occur offer perform possess prefer present
    pretend propose prove provide put quote reach realize realise receive recommend refer regard relate remain remember
    reply represent require respond result say see seem send show solve speak specify start stay stop suggest suppose
    take talk tell tend thank think try turn understand visit wait want welcome wish wonder work worry write
    affect assure cease consume convince deny differ disagree enable expose fall grab inform insist mind omit prevent
    raise recall refuse reject rely repeat resemble rise satisfy sit spend stand succeed suffer suspect vary
    adopt advise aim assist attend bear compose decrease demonstrate derive deserve die encounter enhance enter
    establish examine extend gain greet improve incorporate increase investigate lack lose meet motivate pick please
    prepare proceed pursue reduce remind resolve retain reveal revisit seek serve struggle tackle teach tie
    treat utilize utilise
"""
_GENERIC = {
    "en": """
        began begun bought brought came chose chosen felt forgot found gave given gone heard held kept knew known left
        lost made meant paid ran saw seen sent shown sold spent spoke stood taken thought told took understood went
        written wrote read run running ran set based called named stated allowing getting doing having wanna gonna
        good better best bad worse worst great big bigger biggest small smaller large larger largest little long longer
        short high higher highest low lower new newer old older early earlier late later latest last next previous first
        second third final full whole entire main major minor general common special different similar certain possible
        impossible available important current recent real true false right wrong sure easy easier simple hard difficult
        top popular original official particular specific usual normal typical standard basic actual additional extra
        appropriate necessary useful interesting interested nice cool fine pretty okay ok clear obvious correct proper
        single multiple various enough due own able unable ready worth stupid funny weird strange glad sorry happy
        huge total overall further later above below back far near just away forward ahead today yesterday tomorrow
        tonight soon ago now currently recently previously exactly completely basically obviously apparently certainly
        directly generally probably only daily weekly annual
        fell live leading whatsoever silly crazy poor strong weak wide broad
        serious naive fast faster slow slower quick sharp initial unexpected unknown invalid incorrect inaccurate odd
        ugly tough bizarre minimal novel efficient effective existing potential significant successful relevant
        upcoming future recommended improved unified woe ton newbie request suggestion advice assistance trouble
        pros cons applicable latter former oddity
        three four five six seven eight nine ten twelve twenty hundred thousand million billion trillion half dozen
        couple percent pct mln bln dlr ct
        thing stuff lot bit part piece kind sort way fact case point matter idea reason problem issue question answer
        example instance detail information info situation approach purpose sense opinion reference description
        summary overview introduction conclusion abstract chapter section appendix figure fig page paragraph
        people person folk guy man everybody friend place side hand day week month year hour minute moment time
        number amount level rest others item article post posting message comment discussion subject
        hello hi hey whoa ouch wow oops er huh dear cheers regards sincerely bye
        yeah yep nope oh ah hmm um uh btw imho imo fyi afaik iirc lol
        dont doesnt didnt cant isnt wont im ive thats fw fwd cc snip et al ie eg pp vol ibid ii iii iv
        january february march april june july august september october november december
        jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday
        mon tue wed thu fri sat gmt utc est edt pst pdt pm
        mr mrs ms dr jr inc ltd corp co plc spokesman
        http https www com org edu htm mailto url href nbsp amp quot gt lt txt rst
        home homepage site website online click copyright unsubscribe
        int struct void const char unsigned bool nil self typedef foo bar baz
        def san los las non pre anti multi sub semi un de re
    """,
    "es": """
        cosa parte tipo forma manera modo caso punto hecho idea razón problema cuestión pregunta respuesta ejemplo
        detalle información resumen introducción capítulo sección apartado página figura nota gente persona lugar lado
        día semana mes meses año hora momento tiempo veces número cantidad nivel resto tema mensaje artículo uso través
        bueno buena mejor mejores malo peor gran grande pequeño pequeña nuevo nueva viejo último última primer primero
        primera segundo segunda siguiente anterior anteriores principal principales general generales común especial
        diferente distinto distinta similar cierto posible disponible importante actual real fácil simple difícil
        necesario necesaria propio propia único única tres cuatro
        cinco mil millones hoy ayer mañana hola gracias saludos
        decir dice dijo ver dar poder saber querer llegar pasar deber poner parecer quedar permite permiten permitir
        utiliza utilizan utilizando utilizado usa usando contiene incluye provee proporciona necesita existe existen
        significa encuentra encontrar crear hacen haciendo ejecutar agregar añadir obtener indica define
        enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
        lunes martes miércoles jueves viernes sábado domingo
    """,
    "ca": """
        cosa coses part tipus forma formes manera maneres cas casos punt idea idees raó problema problemes qüestió
        pregunta resposta exemple detall informació resum introducció capítol secció apartat pàgina pàgines figura nota
        gent persona persones lloc dia dies setmana mes mesos any hora hores moment temps vegada vegades cop nombre
        número quantitat nivell resta tema temes missatge article ús
        través bo bon bona millor gran petit petita nou nova
        noves vell últim última darrer darrera primer primera segon segona següent anterior principal general comú
        especial diferent similar cert possible disponible important actual real fàcil simple senzill difícil necessari
        propi pròpia únic única dues tres quatre cinc mil milions avui ahir demà hola gràcies salutacions
        dir diu veure vegeu donar poder saber voler voleu feu permet permeten utilitza utilitzen utilitzar utilitzant
        utilitzeu usa usar usant conté inclou proporciona necessita existeix existeixen significa troba trobar crear
        executar afegir obtenir indica defineix especifica mostra seleccioneu trieu introduïu clic
        gener febrer març abril maig juny juliol agost setembre octubre novembre desembre
        dilluns dimarts dimecres dijous divendres dissabte diumenge
    """,
    "fr": """
        chose partie type façon manière cas point fait idée raison problème question réponse exemple détail information
        chapitre section page gens personne jour semaine mois an année heure temps fois nombre bon bonne grand grande
        petit petite nouveau nouvelle dernier dernière premier première suivant autre tout tous toute plus très bien
        aussi comme donc alors ainsi être avoir faire dire
        peut peuvent doit faut permet utiliser deux trois bonjour merci
    """,
    "de": """
        ding dinge teil art weise fall punkt idee grund problem probleme frage fragen antwort beispiel information
        informationen kapitel abschnitt seite leute tag tage woche monat jahr jahre jahren zeit mal gut gute groß große
        klein neu neue neuen erste ersten letzte möglich wichtig einfach mehr immer schon sowie jedoch gibt geht sagte
        wurde wurden müssen sollten verwendet verwenden zwei drei heute hallo danke grüße
    """,
    "it": """
        cosa cose parte tipo modo caso punto fatto idea problema problemi domanda risposta esempio informazioni capitolo
        sezione pagina persone giorno giorni anno anni tempo
        volta numero grande nuovo nuova primo prima ultimo possibile
        importante essere avere fare dire può possono deve permette usare ogni molto solo due tre oggi ciao grazie
    """,
    "pt": """
        coisa parte tipo forma modo caso ponto fato ideia problema pergunta resposta exemplo informação informações
        capítulo seção página pessoa dia ano tempo vez vezes número grande novo nova primeiro primeira último possível
        importante ser ter fazer dizer pode podem deve permite usar cada todo toda dois três hoje olá obrigado
    """,
}
# The analyser knows characters in these scripts, not words, so it cannot flag their stop words.
_UNSPACED_STOP_WORDS = {
    "zh": """
        的 了 是 在 和 与 與 或 及 也 都 就 而 不 有 为 為 对 對 把
        被 从 從 到 中 上 下 这 這 那 个 個 我 你 您 他 她 它 说 說
        会 會 要 能 将 將 以 等 之 其 该 該 此 并 並 很
        更 还 還 又 着 得 地 吗 呢 可以 我们 你们 他们 它们 这个 那个 这些
        那些 这样 这种 这里 一个 一些 一种 什么 没有 不是 就是
        因为 所以 但是 如果 或者 以及 而且 然后 已经 需要 使用 进行
        通过 可能 应该 必须 能够 其他 其中 所有 非常 问题 情况 方法 方式 时候 例如 包括 提供 我們 這個 這些 這樣 一個
        沒有 因為 已經 進行 通過 應該 必須 問題 情況 時候
    """,
    "ja": """
        の は が を に へ と で も や か な た て
        し する した して いる ある です ます これ それ この その こと もの から
        まで など ため よう ない 場合 必要 使用 利用 可能 問題 方法 以下 以上 情報 参照 自分 今日 多く 使う 行う 例えば
    """,
    "th": """
        การ ความ ที่ และ ของ ใน เป็น มี ได้ ให้ จะ ไม่ ว่า กับ จาก
        นี้ นี่ นั้น แต่ หรือ โดย เพื่อ ซึ่ง ก็ ไป มา อยู่ แล้ว ใช้ ทำ คือ
    """,
}
# Nouns that are a subject in some collections, and mere furniture in most.
_BROAD = """
    system data file list user program type value name line form group set order state world life company
    function method option parameter argument return default error code version support process model paper
    feature object command output input call check view search link web news review photo picture image video blog forum
    guide resource service product business email mail story report free open public local power end word term study
    topic faculty department institute
    wikipedia wiki encyclopedia youtube facebook twitter amazon ebay yahoo
    sistema archivo fichero usuario programa nombre línea valor opción datos lista
    sistemes fitxer usuari programes nom línia opció opcions dades llista
"""


@cache
def generic_forms(languages: frozenset[str]) -> np.ndarray:
    """The words that never name a group alone. English ones always count: they turn up in every language."""
    words = [word for language in languages | {"en"} for word in _GENERIC.get(language, "").split()]
    verbs = [form for verb in _ENGLISH_VERBS.split() for form in _inflections(verb)]
    return forms_of(" ".join([*words, *(f"{word}s" for word in words), *verbs]))


@cache
def unspaced_stop_forms(languages: frozenset[str]) -> np.ndarray:
    """The stop words of Chinese, Japanese and Thai, hashed as a token stream hashes a word of several characters."""
    words = [word for language in languages for word in _UNSPACED_STOP_WORDS.get(language, "").split()]
    widths = np.array([len(word) for word in words], np.intp)
    return joined_runs(terms([fold(character) for character in "".join(words)]), np.cumsum(widths) - widths, widths)


@cache
def broad_forms() -> np.ndarray:
    """The words that name a group only if it has little else."""
    return forms_of(" ".join(f"{word} {word}s" for word in _BROAD.split()))


def _inflections(verb: str) -> list[str]:
    """The regular forms of an English verb, among some misspellings that do no harm."""
    root = verb.removesuffix("e")
    roots = [root, verb + verb[-1], verb[:-1] + "i"] if verb.endswith("y") else [root, verb + verb[-1]]
    return [verb, f"{verb}s", *(root + ending for root in roots for ending in ("es", "ed", "ing"))]
