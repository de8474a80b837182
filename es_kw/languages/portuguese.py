"""Portuguese."""

from es_kw.languages.profile import Profile

_FUNCTION_WORDS = {
    "stop_unless_name": """janeiro fevereiro março abril maio junho julho agosto setembro outubro
        novembro dezembro segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado
        domingo hum né ibid pp et al""",
    "link": "de do da dos das",
    "determiner": """o a os as um uma este esta seu sua seus suas uns umas estes estas esse essa
        esses essas aquele aquela aqueles aquelas meu minha meus minhas teu tua nosso nossa nossos
        nossas cada todo toda todos todas outro outra outros outras algum alguma alguns algumas
        nenhum nenhuma muito muita muitos muitas pouco pouca poucos poucas vários várias tanto tanta
        mesmo mesma mesmos mesmas qualquer quaisquer cujo cuja tal tais ambos ambas diversos
        diversas próprio própria""",
    "preposition": """em no na nos nas ao à por pelo pela para com sem sobre entre aos às pelos
        pelas num numa dum duma neste nesta nestes nestas nesse nessa nesses nessas naquele naquela
        deste desta destes destas desse dessa desses dessas daquele daquela até após ante contra
        desde durante perante sob através conforme segundo dentro apesar acerca devido pra""",
    "conjunction": "e ou mas nem",
    "pronoun": """eu ele ela eles elas que se não tu nós você vocês me te lhe lhes mim si isto isso
        aquilo disso nisso dele dela deles delas nele nela quem qual quais algo alguém nada ninguém
        tudo""",
    "auxiliary": """é são foi foram tem têm está estão sou somos eram seja sejam será serão
        seria seriam sido sendo ser fosse for tenho temos tinha tinham teve tiveram terá teria tenha
        ter tendo há havia houve haver estou estamos estava estavam esteve estar""",
    "modal": """pode podem podemos poderá poderia possa deve devem deverá deveria vai vão faz fazem
        fez fazer""",
    "number": """dois duas três quatro cinco seis sete oito nove dez onze doze vinte trinta cem
        cento mil milhão milhões bilhão bilhões primeiro primeira primeiros primeiras segunda
        terceiro terceira último última últimos últimas ii iii iv vii viii ix xii xiii xiv""",
    "stop": """mais menos tão também já ainda sempre nunca aqui ali aí lá assim agora hoje ontem
        amanhã antes depois logo então além só apenas quase bem mal como quando onde quanto porque
        pois porém contudo todavia embora enquanto portanto entretanto talvez sim bastante fora
        perto longe cerca vez vezes etc sr sra""",
    "noun_after_article": "era",
}
_USAGES = {
    "praise": """excelente excelentes magnífico magnífica maravilhoso maravilhosa ótimo ótima
        incrível poderoso poderosa melhor melhores bom boa""",
    "label": """anexo apêndice artigo cap capítulo exemplo fig figura pág página páginas parte passo
        seção secção tabela versão vol volume""",
    "designator": "categoria classe fase grupo hepatite nível tipo vitamina",
}

PORTUGUESE = Profile(
    code="pt",
    name="Portuguese",
    stemmer="portuguese",
    model="portuguese",
    modifiers_agree=True,
    function_words=_FUNCTION_WORDS,
    usages=_USAGES,
)
