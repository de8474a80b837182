"""Spanish."""

from es_kw.languages.profile import Profile

_FUNCTION_WORDS = {
    "stop_unless_name": """enero febrero marzo abril mayo junio julio agosto septiembre octubre
        noviembre diciembre lunes martes miércoles jueves viernes sábado domingo eh ibid pp et""",
    "link": "de del",
    "article": "el la los las",
    "determiner": """un una unos unas este esta estos estas su sus ese esa esos esas aquel aquella
        aquellos aquellas mi mis tu tus nuestro nuestra nuestros nuestras cada todo toda todos todas
        otro otra otros otras algún alguna algunos algunas ningún ninguna mucho mucha muchos muchas
        poco poca pocos pocas varios varias tanto tanta tantos tantas mismo misma mismos mismas
        cualquier cuyo cuya cuyos cuyas tal tales ambos ambas dicho dicha dichos dichas demás
        diversos diversas distintos distintas diferentes propio propia""",
    "preposition": """a al en por para con sin sobre entre contra desde ante bajo hacia hasta
        durante mediante según tras través acerca gracias dentro junto respecto debido""",
    "conjunction": "y e o u pero ni sino",
    "pronoun": """yo él ella ellos ellas que se no tú usted ustedes nosotros nosotras vosotros me te
        nos os le les lo mí ti sí ello esto eso aquello éste ésta éstos éstas quien quienes cual
        cuales qué quién cuál cuáles algo alguien nada nadie uno alguno ninguno""",
    "auxiliary": """es son fue ha han había está están soy eres somos eran fueron sea sean será
        serán sería serían sido siendo ser he has hemos habían habrá haya hayan hay hubo haber estoy
        estamos estaba estaban estar esté estén""",
    "modal": """puede pueden podemos podría podrían podrá pueda puedan pudo debe deben debería tiene
        tienen tenía tener hace hacen hacer va van""",
    "number": """dos tres cuatro cinco seis siete ocho nueve diez once doce veinte treinta cien
        ciento cientos mil miles millón millones primer primero primera primeros primeras segundo
        segunda tercer tercera último última últimos últimas ii iii iv vii viii ix xii xiii xiv""",
    "stop": """más menos muy tan también tampoco ya aún aun todavía siempre nunca aquí allí ahí así
        ahora hoy ayer antes después luego entonces además solo sólo casi bien mal como cómo cuando
        cuándo donde dónde cuanto porque pues aunque si mientras embargo incluso quizá quizás apenas
        bastante demasiado fuera cerca lejos vez veces etc sr sra""",
    "noun_after_article": "era",
}
_USAGES = {
    "praise": """excelente excelentes magnífico magnífica maravilloso maravillosa estupendo
        estupenda genial potente potentes mejor mejores buen bueno buena gran""",
    "label": """anexo apartado apéndice artículo cap capítulo ejemplo fig figura pág página páginas
        parte paso sección tabla tomo versión vol volumen""",
    "designator": "categoría clase fase grupo hepatitis nivel tipo vitamina",
}

SPANISH = Profile(
    code="es",
    name="Spanish",
    stemmer="spanish",
    model="spanish",
    modifiers_agree=True,
    function_words=_FUNCTION_WORDS,
    usages=_USAGES,
)
