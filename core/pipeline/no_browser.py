"""What settings can ask for while `page.render` is off."""

from blocklens.core.base.errors import SettingsError
from blocklens.core.inputs.loading import RENDER
from blocklens.core.methods import DEFAULT_METHOD, OWN_METHODS, method_named
from blocklens.core.methods.auto.model import load_model
from blocklens.core.pipeline.settings import Settings


def can_run(method: str, settings: Settings) -> bool:
    return settings[RENDER] or not method_named(method).needs_layout


def methods_that_cannot_run(settings: Settings) -> list[str]:
    """This includes methods that are chosen for single sites."""
    return [name for name in settings.methods if not can_run(name, settings)]


def require_methods_that_can_run(settings: Settings) -> None:
    if unable := methods_that_cannot_run(settings):
        able = " or ".join(name for name in OWN_METHODS if can_run(name, settings))
        raise SettingsError(f"{unable[0]} needs a rendered page; with --no-render or {RENDER.name} off, use {able}.")


def require_model_that_can_run(settings: Settings) -> None:
    """A model of format 1 needs a rendered page, which matters only where some method reads the model."""
    if settings.model and not settings[RENDER] and any(method_named(name).reads_model for name in settings.methods):
        load_model(settings.model).for_page(is_rendered=False)


def require_browser(settings: Settings, job: str) -> None:
    """`job` is the subject of the error's sentence."""
    if not settings[RENDER]:
        raise SettingsError(f"{job} needs a rendered page, so it cannot go with --no-render or {RENDER.name} off.")


def with_methods_that_can_run(settings: Settings) -> Settings:
    """Replace a method that cannot run with the default one, and remove any site's choice of such a method."""
    unable = methods_that_cannot_run(settings)
    for site, overrides in settings.sites.items():
        if overrides.get("method") in unable:
            settings = settings.with_site(site, {name: one for name, one in overrides.items() if name != "method"})
    return settings.updated(method=DEFAULT_METHOD) if settings.method in unable else settings
