"""The inputs of blend's models. Counts and positions are logarithms; most others are shares."""

import numpy as np

SIGNAL_GROUPS = {
    "length of the text": "text_length",
    "frequency": """count once share_of_top word_count_least word_count_most word_count_head
        cohesion single_count""",
    "position": "first first_share spread early opening words_first",
    "title": "in_title words_in_title single_in_title",
    "headings": "in_heading",
    "chi-square": "chi_square bias",
    "completeness": """whole_count whole_share whole_best open_left open_right nested_left
        nested_right extension core_count""",
    "neighbours": """after_determiner after_preposition after_link after_number after_verb
        after_comma after_quote after_bracket starts_sentence before_link before_verb
        before_preposition before_comma before_bracket before_acronym ends_sentence before_topic
        before_object""",
    "shape": """one_word two_words three_words letters linked hyphenated digits letter katakana
        hiragana latin prefixed suffixed""",
    "names": "namelike capitalised acronym full_name name_mentions part_of_name",
    "part of speech": """nominal head_noun head_plural head_verb head_gerund head_proper
        first_adjective first_participle first_proper inner_plural inner_adjective
        weakest_word""",
    "general frequency": """zipf_least zipf_most zipf_head zipf_first unknown specific_count
        single_zipf""",
    "meaning": """compound head_senses head_depth head_person head_place head_time head_quantity
        head_action head_idea head_thing head_group first_senses first_time first_person
        first_place""",
}
SIGNAL_NAMES = " ".join(SIGNAL_GROUPS.values()).split()
SIGNAL_COUNT = len(SIGNAL_NAMES)
SIGNALS = np.dtype([(name, np.float32) for name in SIGNAL_NAMES])
