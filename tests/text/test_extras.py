"""A document whose language needs an extra that is not installed."""

from es_kw.connector.report import NEEDS_EXTRA, Report
from es_kw.faceting.result import Facets
from es_kw.languages import profile
from es_kw.stored import Stored


def test_the_report_adds_up_each_extra_beside_its_command():
    report = Report(index="news")
    for _ in range(2):
        report.add({NEEDS_EXTRA + "ko": 2, "unsupported_language": 3})
    assert (report.needs_extra, report.unsupported_language) == ({"ko": 4}, 6)
    assert sum("pip install '.[ko]'" in note for note in report.notes) == 1


def test_the_command_names_the_extra(run_cli, monkeypatch):
    monkeypatch.setattr(profile, "_can_import", lambda _module: False)
    assert ".[zh]" in run_cli("extract", input="这座城市正在建设地铁。").stderr


def test_facets_name_the_language_as_the_cause():
    facets = Facets(2, 2, [], 0, True, False, [])
    facets.note_unread([Stored(2, "", [], [], [], language) for language in (None, "en")])
    assert "1 of the top hits have no keywords because es-kw lacks" in facets.notes[-1]
