"""Where an edit to one page's settings belongs: with every site's, or among one site's overrides."""

from blocklens.core.inputs import loading
from blocklens.core.pipeline.declared import DECLARED
from blocklens.core.pipeline.settings import Settings


def edited(all_settings: Settings, site: str, wanted: Settings, *, for_site: bool) -> Settings:
    """Changes the settings so that `wanted` holds on `site`. A value that a site overrides is changed there."""
    present, given = all_settings.for_site(site), wanted.changed()
    given_now = present.changed()
    # The method and as_described come first, since the defaults of the rest depend on them.
    names = ["method"] if wanted.method != present.method else []
    names += [name for name in DECLARED if given.get(name) != given_now.get(name)]
    for name in names:
        is_for_site = for_site and (name == "method" or DECLARED[name].section is not loading.SECTION)
        owner = site if is_for_site else owner_of(all_settings, site, name)
        if owner:
            all_settings = _overridden(all_settings, owner, site, name, wanted)
        elif name == "method":
            all_settings = all_settings.updated(method=wanted.method)
        elif name in given:
            all_settings = all_settings.updated({name: given[name]})
        else:
            all_settings = all_settings.with_default(name)
    return all_settings.with_model(wanted.model)


def owner_of(all_settings: Settings, site: str, name: str) -> str:
    """Returns the site whose override of a setting, or of `method`, holds on `site`. It is empty where none does."""
    owners = [one for one in all_settings.sites_over(site) if name in all_settings.sites[one]]
    return owners[-1] if owners else ""


def _overridden(all_settings: Settings, owner: str, site: str, name: str, wanted: Settings) -> Settings:
    """An override that would only repeat what the site inherits is dropped."""
    others = {other: value for other, value in all_settings.sites.get(owner, {}).items() if other != name}
    inheriting = all_settings.with_site(owner, others)
    value = _value_of(wanted, name)
    if value == _value_of(inheriting.for_site(site), name):
        return inheriting
    return all_settings.with_site(owner, {**others, name: value})


def _value_of(settings: Settings, name: str) -> object:
    return settings.method if name == "method" else settings[name]
