"""Russian lemmas, genders and cases, from OpenCorpora's dictionary by way of pymorphy3."""

import re
from collections.abc import Iterable
from typing import Any

from pymorphy3 import MorphAnalyzer

from es_kw.languages import words
from scripts.tables.frequencies import FACTS
from scripts.tables.general_words import ADJECTIVE, ADVERB, NOUN, VERB, Entries, Entry

_BITS = {
    "nomn": words.NOMINATIVE,
    "gent": words.GENITIVE,
    "gen2": words.GENITIVE,
    "datv": words.DATIVE,
    "accs": words.ACCUSATIVE,
    "ablt": words.INSTRUMENTAL,
    "loct": words.LOCATIVE,
    "loc2": words.LOCATIVE,
    "sing": words.IN_SINGULAR,
    "plur": words.IN_PLURAL,
}
_GENDERS = {"masc": words.MASCULINE, "femn": words.FEMININE, "neut": words.NEUTER}
_KINDS = {
    "PREP": words.PREPOSITION,
    "NPRO": words.PRONOUN,
    "Apro": words.DETERMINER,
    **dict.fromkeys(("NUMR", "Anum"), words.NUMBER),
    **dict.fromkeys(("CONJ", "PRCL", "INTJ", "PRED"), words.STOP),
}
_PEOPLE = {"Name", "Surn", "Patr"}
_NAMES = {*_PEOPLE, "Geox", "Orgn", "Trad"}


def russian_entries(vocabulary: Iterable[str]) -> Entries:
    analyzer = MorphAnalyzer()
    parsed = ((word, analyzer.parse(word)) for word in vocabulary)
    return {word: _entry(word, parses) for word, parses in parsed if parses[0].is_known}


def _entry(word: str, parses: list[Any]) -> Entry:
    best = parses[0]
    if "plur" in best.tag.grammemes:  # "Выборы" are elections, and not several choices.
        plurals = (one for one in parses if {"Pltm", "inan"} <= one.tag.grammemes)
        best = next((one for one in plurals if not one.tag.grammemes & _NAMES), best)
    if {"Name", "Fixd"} <= best.tag.grammemes:  # "Анне" is seldom a name of its own.
        best = next((one for one in parses if "Name" in one.tag and "Fixd" not in one.tag), best)
    tags, lemma = best.tag.grammemes, best.normal_form
    if kinds := [kind for tag, kind in _KINDS.items() if tag in tags]:
        return Entry(word, {"kind": kinds[0]})
    if not tags & {"NOUN", "ADJF", "PRTF"}:
        return Entry(word, VERB if tags & {"VERB", "INFN", "PRTS"} else ADVERB)
    gender = next((number for tag, number in _GENDERS.items() if tag in tags), 0)
    readings = (one.tag.grammemes for one in parses if one.normal_form == lemma)
    cases = sum({_BITS.get(tag, 0) for reading in readings for tag in reading})
    if "NOUN" in tags:
        is_person = "anim" in tags and (bool(tags & _PEOPLE) or not tags & _NAMES)
        traits = NOUN | {"proper": 100 * bool(tags & _NAMES), "person": 100 * is_person}
        traits |= {"place": 100 * ("Geox" in tags), "acronym": int("Abbr" in tags)}
        gender = words.PLURAL_ONLY if "Pltm" in tags else gender
        if "plur" in tags and lemma in FACTS["ru"]["plural"].split():
            lemma, gender = best.inflect({"nomn"}).word, words.PLURAL_ONLY
        elif tags & {"Surn", "Patr"} and "femn" in tags:
            lemma = (best.inflect({"nomn", "sing", "femn"}) or best).word
    else:
        traits = ADJECTIVE if "ADJF" in tags else {"adjective": 60, "finite": 40}
        if "Supr" in tags:  # "Высший" and "высочайший" are forms of one word.
            lemma = re.sub("(?<=ш)[^ш]+$", "ий", word)
        elif "PRTF" in tags:
            lemma = (best.inflect({"nomn", "sing", "masc"}) or best).word
    return Entry(lemma.replace("ё", "е"), traits | {"gender": gender, "cases": cases})
