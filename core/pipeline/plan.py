"""Which stages run on a page, and in what order.

1. The kind of page, and the method's own stages.
2. The site's rules for the fields that the method finds, with the body's last, and then the choice of tables.
3. For each other field, such as the author: its own stage, and then the site's rules for it.
4. On an error page or a wall: emptying the fields that only the site around it can have filled.
"""

from blocklens.core.article.settings import TABLES
from blocklens.core.article.tables import without_tables
from blocklens.core.base.trace import Finding, Role
from blocklens.core.fields import FIELDS
from blocklens.core.kinds.stage import KIND
from blocklens.core.pipeline.no_content import left_empty
from blocklens.core.pipeline.settings import Settings
from blocklens.core.rules.rule import Rule
from blocklens.core.rules.stages import posts_stage, rule_stage
from blocklens.core.signals.posts import POSTS
from blocklens.core.stage import Stage, with_sources


class Plan:
    def __init__(self, settings: Settings, rules: tuple[Rule, ...], *, is_failure: bool) -> None:
        """The settings and the rules are those that hold for the page. A failure is an error page or a wall."""
        self.stages: list[Stage[Finding]] = [KIND]
        self.posts = posts_stage(rules) or POSTS
        self.last: dict[Role, Stage[Finding]] = {"posts": self.posts}
        """These stages give the final answers: one for each field, and one for the posts."""
        method = settings.chosen_method
        in_use = method.stages_in_use(settings)
        for stage in method.stages:
            if stage in in_use:
                self._add(stage)
        for field in sorted(
            settings.fields.values(), key=lambda field: (field.stage is not None, field.name == "body")
        ):
            if field.stage and field.name not in self.last:
                self._add(field.stage)
            if ruling := rule_stage(field, rules):
                self._add(ruling)
            if field.name == "body" and not settings[TABLES]:
                self._add(without_tables(self.last["body"]))
        if is_failure and method.heeds_page_kind:
            for name in FIELDS:
                if name not in ("title", "body"):
                    self._add(left_empty(name))

    def _add(self, stage: Stage[Finding]) -> None:
        if stage.reads:
            stage = with_sources(stage, tuple(self.last[name] for name in stage.reads))
        self.stages.append(stage)
        if stage.role:
            self.last[stage.role] = stage
