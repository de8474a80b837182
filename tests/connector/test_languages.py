from es_kw.languages import profile


def test_a_document_is_done_once_its_extra_is_installed(new_shelf, monkeypatch):
    texts = {"en": "A heat pump warms the house.", "ko": "학생들이 박물관을 방문했다."}
    new_shelf.create().load({name: {"text": text} for name, text in texts.items()})
    with monkeypatch.context() as patch:
        patch.setattr(profile, "_can_import", lambda _module: False)
        report = new_shelf.reindex(workers=1)
        assert (report.written, report.needs_extra) == (2, {"ko": 1})
        assert any("pip install '.[ko]'" in note for note in report.notes)
        assert new_shelf.reindex(workers=1).written == 0
    report = new_shelf.reindex(workers=1)
    assert (report.written, report.needs_extra) == (1, {})
    assert "박물관" in new_shelf.sources()["ko"]["keywords"]
