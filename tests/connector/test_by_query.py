"""The application's update or delete by query runs to its end."""

import pytest

from tests.connector.shelf import article, forbidding, until


def start(shelf, endpoint, through):
    """A slow one: ten documents at a time, over about a second."""
    shelf.call("POST", "_refresh")
    params = {"wait_for_completion": False, "scroll_size": 10, "requests_per_second": 40}
    body = {"query": {"term": {"old": True}}}
    return shelf.client.json("POST", f"/{through}/{endpoint}", body, params=params)["task"]


def result_of(shelf, task):
    return shelf.client.json("GET", f"/_tasks/{task}?wait_for_completion=true")["response"]


@pytest.mark.parametrize("endpoint", ["_update_by_query", "_delete_by_query"])
@pytest.mark.parametrize("suffix", ["", "-alias", "*"])
def test_reindex_holds_back_until_it_has_ended(new_shelf, endpoint, suffix):
    new_shelf.create(2, aliases={f"{new_shelf.name}-alias": {}}).reindex()
    new_shelf.load({f"old-{number}": article(number, old=True) for number in range(40)})
    task = start(new_shelf, endpoint, new_shelf.name + suffix)
    assert new_shelf.reindex().ok
    result = result_of(new_shelf, task)
    assert (result["version_conflicts"], result["updated"] + result["deleted"]) == (0, 40)
    new_shelf.assert_current(42 if endpoint == "_update_by_query" else 2)


def test_one_on_another_index_holds_nothing_back(new_shelf):
    other = new_shelf.sibling("other").create()
    other.load({str(number): article(old=True) for number in range(200)})
    task = start(other, "_update_by_query", other.name)
    rethrottle = f"/_update_by_query/{task}/_rethrottle?requests_per_second="
    other.client.json("POST", f"{rethrottle}0.01")
    assert new_shelf.create(1).reindex().written == 1
    assert not other.client.json("GET", f"/_tasks/{task}")["completed"]
    other.client.json("POST", f"{rethrottle}-1")
    until(lambda: other.client.json("GET", f"/_tasks/{task}")["completed"])


def test_a_user_who_may_not_list_tasks_is_told(new_shelf, proxy):
    proxy.hook = forbidding("_tasks")
    report = new_shelf.create(1).reindex(proxy)
    assert report.written == 1
    assert any("by query" in note for note in report.notes)
