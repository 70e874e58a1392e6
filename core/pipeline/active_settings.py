"""Which of a method's settings cannot act at present, and why."""

from typing import Any

from blocklens.core.base.setting import Setting
from blocklens.core.base.trace import Role
from blocklens.core.inputs.loading import REMOTE, RENDER, SCRIPTS
from blocklens.core.pipeline.declared import AS_DESCRIBED
from blocklens.core.pipeline.settings import Settings
from blocklens.core.vips import weights


def inactive_settings(settings: Settings) -> dict[Setting[Any], str]:
    method = settings.chosen_method
    in_use = {setting for stage in method.stages_in_use(settings) for setting in stage.settings}
    reasons: dict[Setting[Any], str] = {}
    for setting in method.settings:
        if setting not in in_use:
            reasons[setting] = "This has no effect, since every addition that uses it is off."
        elif setting.needs and not settings[setting.needs]:
            reasons[setting] = f"This has no effect until “{setting.needs.title}” is switched on."
    if not settings[RENDER]:
        reasons |= dict.fromkeys(weights.SECTION.settings, "With no browser there are no blocks.")
        reasons |= dict.fromkeys((SCRIPTS, REMOTE), "With no browser no script runs, and nothing is fetched.")
    if not method.is_patent:
        reasons[AS_DESCRIBED] = f"This does not apply to {settings.method}, which has no patent."
    return reasons


def active_settings(settings: Settings, role: Role) -> list[Setting[Any]]:
    """Returns the settings of the stages for one field, without those that cannot act."""
    inactive = inactive_settings(settings)
    declared = [setting for stage in settings.chosen_method.stages_for(role) for setting in stage.settings]
    return [setting for setting in dict.fromkeys(declared) if setting not in inactive]
