"""Texts put together from the pieces that the readers and the scanner look for."""

from tests.texts import ARTICLE, BY_LANGUAGE


def _pieces(text):
    """Spaces part the pieces. Within one, ␣ is a space and ¶ a line's end."""
    return [piece.replace("␣", " ").replace("¶", "\n") for piece in text.split()]


PROSE = [
    ARTICLE,
    *BY_LANGUAGE.values(),
    "Город строит новую линию метро, и жители ждут её открытия уже несколько лет.",
    "城市正在建设新的地铁线路，居民们希望地铁早日开通。",
    "도시는 새로운 지하철 노선을 건설하고 있다. 주민들은 지하철을 기다린다.",
    "東京都のジョン・レノン記念館でＣＤとｺｰﾋｰを買った。",
    "Kaupunki rakentaa uutta metrolinjaa, ja asukkaat odottavat sen avaamista.",
    "Şehir İstanbul'da yeni bir metro hattı inşa ediyor ve ışıklar yanıyor.",
    "Η πόλη χτίζει μια νέα γραμμή του μετρό για τους κατοίκους της.",
    "تبني المدينة خطاً جديداً للمترو وينتظر السكان افتتاحه.",
    "शहर एक नई मेट्रो लाइन बना रहा है और लोग उसका इंतज़ार कर रहे हैं।",
    "เมืองกำลังสร้างรถไฟฟ้าสายใหม่",
]
SIGNS = [
    *" \n\n\t\r\f\v\0\x1b\x85\xa0\xad\u200b\u200d\u2010\u2028\u3000\ufeff\ufdd0\ud800\udc00",
    *"\u0301\u0345\u3099\uff9e\u1100\u1161\ufe0f\U0010ffff\U00020000😀İıẞßſǅﬁﷺ㍿½²٣Σς",
    *"aAxI019.,;:!?'’\"“”-–—_/\\@#$%&*+=<>|~^`()[]{}。、・ー々",
]
WORDS = _pieces("""
    the of and de la l' d' 's s' n't dell' der von ␣ ␣␣ ¶¶ .␣ ,␣ -␣ -¶ ... heat␣pump pumps New␣York
    U.S. Dr. Fig.␣2 e.g. C++ C# .NET e-mail 3.14 1,000 2024 1990s 737 type␣2 vitamin␣A A␣ II
    COVID-19 (WHO) World␣Health␣Organization camelCase snake_case a.b.c os.path() #tag @name
    a@example.org https://example.org/a?b=c www. /usr/bin Wärmepumpen Ein-␣und
    東京都 の カタカナ 한국 метро
""")
MARKUP = {
    "html": _pieces("""
        <p> </p> <div> </div> <b> </b> <a␣href=x> </a> <br> <h1> </h1> <h2> <li> <ul> <table> <td>
        <tr> <pre> </pre> <code> </code> <script> </script> <style> <!-- --> <![CDATA[ ]]> <?xml␣?>
        <!doctype␣html> <html> <body> <head> <title> </title> <main> </main> <nav> <article> <svg>
        <header> <form> <figure> <select> <option> <textarea> <template> <math> <frameset> <ruby>
        <noscript> <plaintext> <blockquote> <rss> <item> <img␣alt=x␣src=y.png> <a␣ <p␣ </ /> ␣a=" ="
        ␣hidden ␣class=ad <div␣class=sidebar> <p␣class> <meta␣name=description␣content=pump> <x-y>
        &amp; &lt; &gt; &lt;p&gt; &#x41; &#0; &#xD800; &#99999999; &nbsp; &# <span␣class=synopsis>
    """),
    "markdown": _pieces("""
        ¶#␣ ¶##␣ ¶```¶ ¶~~~¶ `` ** __ ~~ [a](b.c) ![ ]( ][ [^1] ¶[^1]:␣ ¶[a]:␣http: ¶-␣ ¶1.␣ ¶>␣
        ¶␣␣␣␣ ---¶ +++¶ title:␣ ¶===¶ |a|b|¶ |---|---|¶ {% %} {{< >}} ¶::: ¶!!! :smile: $$ {#id} ␣:a
    """),
    "latex": _pieces(r"""
        \begin{document} \end{document} \begin{equation} \end{equation} \begin{verbatim}
        \begin{quote} \begin{tabular} \section{ \title{ \emph{ \cite{ \href{ \def \newcommand \label
        \verb| \" \'{e} \c␣ \alpha \var \item \\ \[ \] \( \) $x$ $$ #1 [a] ¶% \@ -- `` ''
        \begin{ \end{
    """),
    "rst": _pieces("""
        ¶..␣ ¶..␣note::␣ ¶..␣code::¶ ¶..␣[1]␣ ¶..␣_a: ..␣[ ::¶ ¶␣␣␣ :ref:` `_ >`_ `` ¶:a:␣ ¶====¶
        ¶+--+¶ ¶>>>␣ ¶*␣ |a| [1]_ ¶..¶ ** ␣<
    """),
    "text": _pieces("""
        ¶From:␣ ¶Subject:␣ ␣Subject:␣ From:␣ ¶To:␣ ¶X-A:␣ Re:␣ [list] ¶>␣ ¶>> ¶--␣¶ ¶Regards,¶
        ¶On␣4␣May␣ wrote:¶ schrieb␣ Sent␣from␣my␣iPhone -----Original␣Message----- ¶This␣
        ¶Page␣2¶ ¶Page␣1␣of␣3¶ ¶1¶ ¶2¶¶ ¶-␣3␣-¶ (Alder,␣2016) (Alder␣et␣al.␣2001;␣ Alder␣et␣al.␣
        desali-¶nation long-␣term #a␣#b␣ 。¶ 電力を¶ Hi␣Pat,¶ to␣unsubscribe (2016)
    """),
}
SELECTORS = [None, None, None, "p", "main, li", "*", "title"]


def piece(chance, family):
    """`family` is the format that most of the pieces come from."""
    roll = chance.random()
    if roll < 0.45:
        return chance.choice(MARKUP.get(family, WORDS))
    if roll < 0.5:
        return chance.choice(chance.choice(list(MARKUP.values())))
    if roll < 0.53:
        return chr(chance.randrange(chance.choice([0x600, 0x3400, 0x20000])))
    return chance.choice(SIGNS if roll < 0.8 else WORDS)


def text(chance, family=None):
    family = family or chance.choice([*MARKUP, *["prose"] * 5])
    prose, parts = chance.choice(PROSE), []
    for _ in range(chance.choice([1, 2, 3, 5, 10, 30, 80])):
        if chance.random() < 0.25:
            source = prose if chance.random() < 0.9 else chance.choice(PROSE)
            start = chance.choice([0, chance.randrange(len(source))])
            part = source[start : start + chance.choice([3, 12, 40, 800])]
            part = chance.choice([str, str, str, str.upper, str.title])(part)
        else:
            part = piece(chance, family)
        # Long runs fill the fixed-size buffers.
        times = chance.choice([2, 7, 33, 65, 130, 300]) if chance.random() < 0.04 else 1
        parts.append((part + chance.choice(["", " "])) * min(times, 5000 // len(part or " ")))
    return "".join(parts)


def phrase(chance, source):
    """Mostly one that the source has."""
    words = source.split()
    if not words or chance.random() < 0.3:
        return "".join(piece(chance, "prose") for _ in range(chance.randint(1, 3)))
    start = chance.randrange(len(words))
    return " ".join(words[start : start + chance.choice([1, 1, 2, 3, 12])])[:200]
