import pytest

from tests.markup.blocks import read

README = """---
title: "Sluice"
layout: page
---
[![build][build-image]][build-url] ![logo](img/logo.png)

[Docs](docs/a.md) | [Chat](https://example.org) | [News](news.md)

Sluice is a **rate** limiter for [message queues](guides/queues.md "Queues").[^1]

## Install {#install}

```sh
pip install sluice
```

| Option | Meaning |
|---|---|
| `burst` | bucket <em>size</em> |

> It holds a List<T>, 2*3*4 or $5-$10, but not $x^2$.

[^1]: And streams.

[build-image]: https://example.org/a.svg
[build-url]: https://example.org
"""
PAPER = r"""\documentclass{article}
\usepackage[utf8]{inputenc}
\newcommand{\R}{\mathbb{R}}
\title{Heat \emph{pumps}}
\begin{document}
\maketitle
\section{Method}\label{sec:method}
% A note to ourselves.
Schr\"odinger used $k$-means on
CO$_2$ for 5\% of~it \citep[p.~3]{a,b}
\begin{equation} a = b \end{equation}
\begin{itemize}\item air \item soil\end{itemize}
\begin{figure}[h]\includegraphics[width=1cm]{f.png}\caption{A \href{http://x}{coil}}\end{figure}
\begin{tabular}{l|c} cost \end{tabular}
\begin{quote}It works.\end{quote}
\begin{verbatim}
run(1)
\end{verbatim}
\end{document}
"""
MANUAL = """======
Sluice
======

.. image:: https://example.org/a.svg
   :target: https://example.org

A **rate** limiter for `message queues <https://example.org>`_,
with :class:`Bucket` and ``burst``.

Use
---

Run this::

    sluice --start

.. note:: It needs
   a clock.

.. _queues: https://example.org
"""


def test_markdown():
    assert read(README) == [
        "T Sluice",
        "P Sluice is a rate limiter for message queues.",
        "H Install",
        "C pip install sluice",
        *["P Option", "P Meaning", "P burst", "P bucket size"],
        "Q It holds a List<T>, 2*3*4 or $5-$10, but not ... .",
        "P And streams.",
    ]


def test_latex():
    assert read(PAPER) == [
        "T Heat pumps",
        "H Method",
        "P Schrödinger used k-means on CO2 for 5% of it ...",
        *["P air", "P soil", "P A coil", "P cost"],
        "Q It works.",
        "C run(1)",
    ]


def test_restructured_text():
    assert read(MANUAL) == [
        "T Sluice",
        "P A rate limiter for message queues, with Bucket and burst.",
        "H Use",
        "P Run this:",
        "C sluice --start",
        "P It needs a clock.",
    ]


@pytest.mark.parametrize(
    ("value", "paragraphs"),
    [
        ("the **heat** pump", ["P the heat pump"]),
        ("see the [guide][g]\n\n[g]: docs/guide.md", ["P see the guide"]),
        ('<p align="center"><img src="a.png"></p>\n\n# Sluice\n\nFast.', ["T Sluice", "P Fast."]),
        ("# Tags\n\nUse <script> here. It loads.", ["T Tags", "P Use <script> here. It loads."]),
        ("<p>Notes</p><pre>\n\n# a comment\n</pre>", ["P Notes", "C # a comment"]),
        (r"An $\alpha$-helix at 50% for $5 and $10", ["P An α-helix at 50% for $5 and $10"]),
        (r"A {\em random} walk in $O(n^2)$ steps", ["P A random walk in ... steps"]),
        ("Open \\cite{a\n\nThe rest stays.", ["P Open ...", "P The rest stays."]),
    ],
)
def test_short_texts(value, paragraphs):
    assert read(value) == paragraphs
