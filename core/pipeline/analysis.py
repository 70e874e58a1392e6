"""All that the engine worked out for a page: the result, and each stage's finding on the way to it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from turbohtml import Element

from blocklens.core.article.losses import notes_on_body
from blocklens.core.article.markdown import markdown_of
from blocklens.core.article.settings import MARKDOWN
from blocklens.core.article.writing import article_tree
from blocklens.core.base.errors import PageError, SettingsError
from blocklens.core.base.notes import Note
from blocklens.core.base.trace import Finding, Role
from blocklens.core.fields import Fields, method_fields, short_fields
from blocklens.core.fields.types import FieldValue
from blocklens.core.kinds.guess import guess_kind
from blocklens.core.kinds.notes import notes_on_kind
from blocklens.core.kinds.stage import KIND
from blocklens.core.kinds.unshown import declared_article, is_in_script_data
from blocklens.core.methods.auto.body import ScoredBody
from blocklens.core.methods.auto.settings import DECLARED_BODY
from blocklens.core.methods.outside.location import are_alike
from blocklens.core.methods.outside.stages import OutsideBody
from blocklens.core.page.page import Page
from blocklens.core.pipeline.extraction import Extraction
from blocklens.core.pipeline.notes import find_notes
from blocklens.core.pipeline.settings import Settings
from blocklens.core.rules.counts import RuleMatches
from blocklens.core.rules.posts import RuledDiscussion
from blocklens.core.rules.rule import Rule
from blocklens.core.rules.stages import Ruled
from blocklens.core.signals.metadata import read_metadata
from blocklens.core.signals.posts import Discussion
from blocklens.core.stage import Stage
from blocklens.core.vips.block import Block
from blocklens.core.vips.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    page: Page
    settings: Settings
    tree: Tree | None
    by_stage: Mapping[Stage[Finding], Finding]
    findings: Mapping[Role, Finding]
    """Each field has the finding of its last stage here."""
    discussion: Discussion
    """These are the posts or the comments, without what the site's rules drop."""

    def __repr__(self) -> str:
        return f"<Analysis of {self.source} by {self.method}: {self.title!r}>"

    @property
    def source(self) -> str:
        return self.page.snapshot.source

    @property
    def url(self) -> str | None:
        return self.page.snapshot.url or None

    @property
    def method(self) -> str:
        return self.settings.method

    @cached_property
    def fields(self) -> Fields:
        return self.settings.fields

    def text(self, name: Role) -> str:
        """Return a field as a person reads it. This is empty where nothing was found."""
        return self.body if name == "body" else self.fields[name].type.separator.join(self.findings[name].texts)

    @cached_property
    def values(self) -> dict[Role, FieldValue]:
        """This has each field as a record has it."""
        found = {name: self.fields[name].type.value(finding.texts) for name, finding in self.findings.items()}
        return found | {"title": self.title, "body": self.body}

    @cached_property
    def ruled(self) -> dict[Role, Ruled]:
        """This has what the site's rules made of each field that they bear on."""
        return {stage.role: one for stage, one in self.by_stage.items() if stage.role and isinstance(one, Ruled)}

    @property
    def title(self) -> str:
        return self.text("title")

    @cached_property
    def body(self) -> str:
        """The body is plain text: a paragraph a line, with tabs between a row's cells."""
        nodes = self.findings["body"].nodes
        if self.outside is None or self._is_from_only_rule:
            return "\n".join(filter(None, (self.declared_body, self.page.flow.text(nodes))))
        return self.outside.location.text_for(nodes, self.page.flow)

    @property
    def _is_from_only_rule(self) -> bool:
        return "body" in self.ruled and any(effect.rules[0].kind == "only" for effect in self.ruled["body"].effects)

    @property
    def declared_body(self) -> str:
        """This is the page's JSON-LD `articleBody`, where the body is read from that."""
        is_wanted = self.settings.chosen_method.heeds_page_kind and self.settings[DECLARED_BODY]
        return self.page.once(declared_article) if is_wanted and not self._is_from_only_rule else ""

    @property
    def unlocated(self) -> list[str]:
        """These passages of the body are nowhere on the page."""
        return self.outside.unlocated if self.outside else self.declared_body.splitlines()

    @property
    def page_kind(self) -> str:
        return self.by_stage[KIND].texts[0]

    @cached_property
    def outside(self) -> OutsideBody | None:
        """Where the method is an outside extractor, this is its own answer, before any rule."""
        return next((one for one in self.by_stage.values() if isinstance(one, OutsideBody)), None)

    @property
    def scored(self) -> ScoredBody | None:
        """Where the method is `auto`, this is the model's own answer, before any clean-up or rule."""
        return next((one for one in self.by_stage.values() if isinstance(one, ScoredBody)), None)

    @property
    def error(self) -> str:
        return self.outside.run.error if self.outside else ""

    def checked(self) -> "Analysis":
        """Raises the error of an outside extractor that failed."""
        if self.outside and self.error:
            raise (SettingsError if self.outside.run.is_setup_error else PageError)(self.error)
        return self

    def article(self) -> Element:
        """Build the title, body and keywords as a new tree of clean HTML."""
        nodes = self.findings["body"].nodes
        # The page's headings, lists and links are used for an outside extractor only where they carry its text.
        is_on_page = are_alike(self.body, self.page.flow.text(nodes)) if self.outside else not self.declared_body
        return article_tree(self.page, self.title, nodes if is_on_page else self.body, self.keywords, self.settings)

    @cached_property
    def markdown(self) -> str:
        return markdown_of(self.article())

    @property
    def keywords(self) -> list[str]:
        return list(self.findings["keywords"].texts)

    @property
    def author(self) -> str | None:
        return self.text("author") or None

    @property
    def date(self) -> str | None:
        return self.text("date") or None

    @property
    def confidence(self) -> float | None:
        """The model's confidence is in the text that the page shows, and holds only where that is the content."""
        confidence = self.findings["body"].confidence
        if confidence is None or self.declared_body:
            return None
        guess = self.page.once(guess_kind)
        if guess.is_sure_failure or self.page.once(is_in_script_data):
            return 0.0
        return round(confidence * guess.chance_of_content, 3) if guess.is_failure else confidence

    @property
    def origins(self) -> dict[str, list[str]]:
        return {field.name: list(self.findings[field.name].origins) for field in short_fields(self.fields)}

    @cached_property
    def chosen(self) -> dict[Role, list[Block]]:
        """These are the blocks that the method chose."""
        extents = {field.name: self.findings[field.name].extent for field in method_fields()}
        return {name: self.tree.cover(nodes) if self.tree else [] for name, nodes in extents.items()}

    @property
    def blocks(self) -> dict[str, list[str]]:
        return {role: [block.name for block in blocks] for role, blocks in self.chosen.items()}

    @property
    def _misses(self) -> dict[Rule, Note]:
        ruled = [one for one in (*self.ruled.values(), self.discussion) if isinstance(one, Ruled | RuledDiscussion)]
        return {rule: note for one in ruled for rule, note in one.misses.items()}

    @property
    def rule_matches(self) -> RuleMatches:
        missed = self._misses
        return {rule: rule not in missed for rule in self.settings.rules if rule.covers_path(self.page.address)}

    @cached_property
    def coded_notes(self) -> list[Note]:
        return [
            *(self.outside.notes if self.outside else ()),
            *notes_on_kind(self.page, has_body=bool(self.body), is_declared_read=bool(self.declared_body)),
            *find_notes(self.page, self.settings, self.title, self.body),
            *notes_on_body(self.page, self.findings["body"].nodes),
            *self._misses.values(),
        ]

    @property
    def notes(self) -> list[str]:
        return [note.sentence for note in self.coded_notes]

    @cached_property
    def extraction(self) -> Extraction:
        is_left_empty = self.page.once(guess_kind).is_failure and not self.body
        posts = [] if is_left_empty else [post.record(self.page) for post in self.discussion.posts]
        return Extraction(
            source=self.source,
            url=self.url,
            method=self.method,
            title=self.title,
            body=self.body,
            keywords=self.keywords,
            author=self.author,
            date=self.date,
            fields={name: self.values[name] for name in self.settings.field_types},
            confidence=self.confidence,
            origins=self.origins,
            blocks=self.blocks,
            notes=self.notes,
            page_kind=self.page_kind,
            note_codes=[note.code for note in self.coded_notes],
            rule_matches=[asdict(rule) | {"matched": is_matched} for rule, is_matched in self.rule_matches.items()],
            markdown=self.markdown if self.settings[MARKDOWN] else None,
            posts=posts if self.discussion.is_thread else [],
            comments=[] if self.discussion.is_thread else posts,
            settings=self.settings,
            **self.page.once(read_metadata),
        )

    def record(self) -> dict[str, Any]:
        return self.extraction.record()
