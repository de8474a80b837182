"""French."""

from es_kw.languages.profile import Profile

_FUNCTION_WORDS = {
    "stop_unless_name": """janvier février mars avril mai juin juillet août septembre octobre
        novembre décembre lundi mardi mercredi jeudi vendredi samedi dimanche hier partir euh ben
        bah hein ibid cf pp al""",
    "link": "de d' du des",
    "article": "le la les l'",
    "determiner": """un une ce cet cette ces son sa ses leur leurs mon ma mes ton ta tes notre nos
        votre vos chaque quel quelle quels quelles quelque quelques plusieurs aucun aucune tout
        toute tous toutes certain certaine certains certaines tel telle tels telles autre autres
        même mêmes divers diverses différents différentes nombreux nombreuses""",
    "preposition": """à au aux en dans par pour sur avec sans contre entre selon sous vers chez dès
        depuis pendant durant avant après devant derrière parmi malgré envers hors jusque jusqu' via
        outre sauf près auprès autour lors afin grâce quant concernant suivant travers""",
    "conjunction": "et ou mais ni car donc",
    "pronoun": """je tu il elle on nous vous ils elles qui se s' ne n' j' me m' te t' moi toi soi
        lui eux y c' ça cela ceci celui celle ceux celles celui-ci celle-ci ceux-ci celles-ci que
        qu' quoi dont où lequel laquelle lesquels lesquelles auquel auxquels auxquelles duquel
        chacun chacune""",
    "auxiliary": """a ont est sont était avait ai as avons avez avais avaient aura auront
        aurait auraient ait aient eu eut ayant avoir suis es sommes êtes étais étions étaient sera
        seront serait seraient soit soient fut furent étant être""",
    "modal": """peut peuvent pouvons pouvez peux pourra pourrait pourraient pu doit doivent devons
        devez devra devrait dû faut va vont fait font faire""",
    "number": """deux trois quatre cinq six sept huit neuf dix onze douze quinze vingt trente
        quarante cinquante soixante cent cents mille million millions milliard milliards premier
        première premiers premières deuxième troisième dernier dernière derniers dernières ii iii iv
        vii viii ix xii xiii xiv""",
    "stop": """pas plus moins très trop assez peu beaucoup tant autant aussi ainsi alors encore déjà
        toujours jamais souvent parfois ici là ci puis ensuite enfin cependant pourtant toutefois
        néanmoins plutôt presque surtout notamment également seulement comme comment pourquoi quand
        lorsque lorsqu' puisque parce si sinon tandis non oui rien bien mieux aujourd'hui aujourd'
        hui demain maintenant désormais environ ailleurs dessus dessous ci-dessus ci-dessous voici
        voilà peut-être c'est-à-dire etc abord davantage tard tôt loin longtemps partout fois
        mme""",
    "noun_after_article": "or été sein",
}
_USAGES = {
    "praise": """excellent excellente excellents excellentes magnifique magnifiques superbe superbes
        formidable génial puissant puissante puissants puissantes meilleur meilleure meilleurs
        meilleures élégant élégante""",
    "label": """annexe article chapitre étape exemple fig figure page pages paragraphe partie
        section tableau tome version vol volume""",
    "designator": "catégorie classe groupe hépatite niveau phase type vitamine",
}

FRENCH = Profile(
    code="fr",
    name="French",
    stemmer="french",
    model="french",
    modifiers_agree=True,
    elisions="l d j n s c m t qu",
    function_words=_FUNCTION_WORDS,
    usages=_USAGES,
)
