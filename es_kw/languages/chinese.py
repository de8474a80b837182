"""Chinese, simplified and traditional. Its segmenter is in jieba.py."""

from collections.abc import Mapping

from es_kw.languages.profile import Extra, Profile, Segmentation, Segmenter
from es_kw.languages.scripts import HAN, Script


def _is_chinese(_text: str, counts: Mapping[Script, int]) -> bool:
    """Japanese and Korean, which use these characters too, have been asked first."""
    return counts[HAN] > 0


def _load_jieba(profile: Profile, _user_dictionary: str | None) -> Segmenter:
    from es_kw.languages.jieba import Jieba

    return Jieba(profile)


_FUNCTION_WORDS = {
    "stop": """是 有 没有 可以 可能 能够 需要 应该 进行 具有 成为 作为 认为 表示 表明 包括 使用 采用
        利用 通过 提出 得到 给出 存在 属于 位于 基于 针对 对于 关于 根据 结合 提供 达到 出现 使得
        导致 本文 文章 一种 一个 一些 一定 之一 方面 有关 相关 相应 不同 主要 以及 其中 同时 目前
        如何 显示 发现 介绍 探讨 阐述 论述 指出 获得 取得 开始 已经 时候 东西""",
}

CHINESE = Profile(
    code="zh",
    name="Chinese",
    scripts=(HAN,),
    segmentation=Segmentation(_load_jieba, _is_chinese, extra=Extra("zh", "rjieba")),
    model="chinese",
    relative_dates="[今明昨去前后後本上下每][年月周週日天]|年度|(星期|周|週)[一二三四五六日天]|最近|[现現]在",
    function_words=_FUNCTION_WORDS,
)
