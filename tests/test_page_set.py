"""A set of pages, with no window: what it reruns, and that it always gives what the engine gives."""

import json
import shutil
from itertools import permutations

import pytest
from conftest import FORUM, PAGES

from blocklens.core import Rule, Settings
from blocklens.core.base.workers import WorkerPool
from blocklens.core.evaluation.scorer import Scorer
from blocklens.core.evaluation.scoring import score
from blocklens.core.inputs.listing import Input, list_pages
from blocklens.core.inputs.loading import Loading
from blocklens.core.page.parsing import parse_input
from blocklens.core.pipeline.engine import Engine
from blocklens.core.review.summary import Summary, difference, summarise
from blocklens.core.sets.overview import Overview, View
from blocklens.core.sets.page_set import LARGE_CRAWL, PageSet, Wanted
from blocklens.core.workspace.folder import Workspace
from blocklens.core.workspace.snapshots import SnapshotCache

PLAIN = Settings({"page.render": False})
TEXT = "The gates of lock {} open at six, and the keeper writes down each barge that passes through them. "


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Brings a set up to date, and returns how many pages had to be run."""
    with WorkerPool(1) as workers:
        scorer = Scorer(workers, SnapshotCache(tmp_path_factory.mktemp("cache"), parse_input), Loading())

        def read(pages, present, baseline=PLAIN):
            wanted = Wanted(present, baseline)
            tasks = pages.tasks(wanted)
            scorer.run(tasks, lambda done: pages.take(done, wanted))
            return len(tasks)

        yield read


def html_of(number):
    head = f"<title>Lock {number}</title><link rel=canonical href=https://site{number % 2}.example/{number}>"
    return f"{head}<h1>Lock {number}</h1><div class=story><p>{TEXT.format(number) * 3}</div><h2>Elsewhere</h2>"


@pytest.fixture
def approved(tmp_path):
    """A crawl of six pages on two sites, and a workspace with a labelled copy of the first."""
    for folder in ("crawl", "kept/pages"):
        (tmp_path / folder).mkdir(parents=True)
    for number in range(6):
        (tmp_path / "crawl" / f"{number}.html").write_text(html_of(number))
    (tmp_path / "kept/pages/copy.html").write_text(html_of(0))
    (tmp_path / "kept/truth.jsonl").write_text(
        json.dumps({"id": "copy", "title": "Lock 0", "body": TEXT.format(0) * 3})
    )
    pages = PageSet()
    pages.add_crawled(list_pages(str(tmp_path / "crawl")))
    pages.set_entries(Workspace(tmp_path / "kept").entries.values())
    return pages


def test_each_page_has_the_engines_own_result_and_score_wherever_the_thresholds_stand(read, corpus):
    shutil.copy(FORUM, corpus / "pages")
    pages, entries = PageSet(), Workspace(corpus).entries.values()
    pages.set_entries(entries)
    pages.add_crawled(Input(str(folder / "page.html")) for folder in sorted(PAGES.iterdir())[12:])
    engines = {row.page: Engine(parse_input(row.page, Loading())) for row in pages.rows(Wanted(PLAIN, PLAIN))}
    moves = [{"auto.min_score": value} for value in (0.5, 0.51, 0.6, 0.95, 1, 0.3, 0.02, 0, 0.01)]
    moves += [{"auto.in_posts": 0}, {"auto.around_posts": 0.9}, {"auto.best_effort": False, "auto.min_score": 0.9}]
    moves += [{"auto.prefer_shown_title": value} for value in (0.05, 1)]
    for settings in map(PLAIN.updated, moves):
        read(pages, settings)
        for row in pages.rows(Wanted(settings, PLAIN)):
            result = engines[row.page].run(settings)
            assert row.summary == summarise(result)
            assert not row.entry or row.score("body") == score(row.entry.truth, result.values).body


def test_a_threshold_reruns_only_the_pages_that_it_may_alter(read, approved):
    read(approved, PLAIN)
    assert read(approved, PLAIN.updated({"auto.min_score": 0.501, "auto.in_posts": 0.5})) == 0
    assert read(approved, PLAIN.updated({"auto.min_score": 0})) == 6


def test_a_rule_reruns_only_its_own_site(read, approved):
    read(approved, PLAIN)
    assert read(approved, PLAIN.with_rule(Rule("site1.example", "drop", "h2"))) == 3


def test_running_an_extractor_again_reruns_every_page(read, approved):
    read(approved, PLAIN)
    assert read(approved, PLAIN.run_again()) == 6


def test_a_crawled_page_and_its_copy_are_one_row(read, approved):
    read(approved, PLAIN)
    rows = approved.rows(Wanted(PLAIN, PLAIN))
    assert [row.is_approved for row in rows] == [True, *[False] * 5]


def test_a_harmed_page_is_listed_first_with_the_field(read, approved):
    changed = PLAIN.with_rules([Rule("site0.example", "title", "h2"), Rule("site1.example", "only", "h2")])
    read(approved, changed)
    overview = Overview(approved.rows(Wanted(changed, PLAIN)), View.CHANGES)
    assert overview.harm == "The change harms 1 approved page: the title of 1."
    assert overview.groups[0].rows[0].entry.id == "copy"


@pytest.mark.parametrize(("old", "new"), list(permutations(["", "One", "One\nTwo", "Two\n\nOne more\nTwo"], 2)))
def test_gained_less_lost_is_the_change_in_the_bodys_length(old, new):
    gained, lost = difference(Summary(body=old), Summary(body=new, fields={"title": "Locks"})).amounts
    assert gained - lost == len(new) - len(old)


def test_a_change_of_the_author_alone_counts_no_characters(read, approved):
    changed = PLAIN.with_rule(Rule("site1.example", "author", "h1"))
    read(approved, changed)
    assert Overview(approved.rows(Wanted(changed, PLAIN)), View.CHANGES).effect == "The change alters 3 pages."


@pytest.mark.parametrize("view", [View.SUSPECTS, View.CHANGES])
def test_an_overview_that_builds_on_an_earlier_one_lists_the_same(read, approved, view):
    def listed(overview):
        return [(row.page.source, row.weight, row.suspicions, row.difference) for row in overview.rows]

    earlier = None
    for settings in (PLAIN, *(PLAIN.with_rule(Rule("site1.example", "only", one)) for one in ("h1", ".gone"))):
        read(approved, settings)
        earlier = Overview(approved.rows(Wanted(settings, PLAIN)), view, earlier=earlier)
        assert listed(earlier) == listed(Overview(approved.rows(Wanted(settings, PLAIN)), view))


def test_a_records_unmatched_rule_is_a_suspicion_until_the_page_has_rules(read, tmp_path):
    (tmp_path / "0.html").write_text(html_of(0))
    rule = {"site": "site0.example", "kind": "drop", "selector": ".ad", "path": "", "matched": False}
    record = {"source": "0.html", "rule_matches": [rule]}
    (tmp_path / "out.jsonl").write_text(json.dumps(record))
    pages, reasons = PageSet(), []
    pages.add_crawled(list_pages(str(tmp_path / "out.jsonl")))
    for settings in (PLAIN, PLAIN.with_rule(Rule("site0.example", "only", ".story"))):
        read(pages, settings, settings)
        (row,) = Overview(pages.rows(Wanted(settings, settings))).rows
        reasons.append([one.reason for one in row.suspicions if one.reason.startswith("Rule")])
    assert reasons == [["Rule unmatched when extracted: drop “.ad” found nothing on this page"], []]


def test_an_approved_copy_does_not_hide_that_a_rule_has_stopped_matching(read, approved, tmp_path):
    for path in (tmp_path / "crawl").iterdir():
        path.write_text(path.read_text().replace("class=story", "class=redesigned"))
    ruled = PLAIN.with_rule(Rule("site0.example", "only", ".story"))
    read(approved, ruled, ruled)
    worst = Overview(approved.rows(Wanted(ruled, ruled))).groups[0]
    assert worst.rows[0].suspicions[0].reason == "Rule stopped matching: only “.story” matches 0 of 3 pages"


@pytest.mark.parametrize(
    ("count", "source", "settings", "is_better"),
    [
        (LARGE_CRAWL, "/{}.html", Settings(), True),
        (LARGE_CRAWL - 1, "/{}.html", Settings(), False),
        (LARGE_CRAWL, "https://a.example/{}", Settings(), False),
        (LARGE_CRAWL, "/{}.html", Settings({"page.scripts": True}), False),
        (LARGE_CRAWL, "/{}.html", Settings(sites={"a.example": {"method": "regions"}}), False),
    ],
)
def test_only_a_large_crawl_of_saved_pages_under_auto_does_without_the_browser(count, source, settings, is_better):
    pages = PageSet()
    pages.add_crawled(Input(source.format(number)) for number in range(count))
    assert pages.is_better_without_browser(settings) == is_better
