"""Where an edit to one page's settings belongs: with every site's, or among one site's overrides."""

from blocklens.core.inputs import loading
from blocklens.core.pipeline.settings import DECLARED, Settings


def edited(whole: Settings, site: str, wanted: Settings, *, for_site: bool) -> Settings:
    """`whole`, changed so that `wanted` holds on `site`. A value that a site overrides is changed in that override."""
    present = whole.for_site(site)
    changes: dict[str, object] = {name: wanted[name] for name in DECLARED if wanted[name] != present[name]}
    changes |= {"method": wanted.method} if wanted.method != present.method else {}
    for name, value in changes.items():
        owner = site if for_site and DECLARED.get(name) not in loading.SECTION.settings else owner_of(whole, site, name)
        if not owner:
            whole = whole.updated(method=str(value)) if name == "method" else whole.updated({name: value})
            continue
        others = {other: one for other, one in whole.sites.get(owner, {}).items() if other != name}
        whole = whole.with_site(owner, others)
        inherited = whole.for_site(site)
        if value != (inherited.method if name == "method" else inherited[name]):
            whole = whole.with_site(owner, {**others, name: value})
    return whole.with_model(wanted.model)


def owner_of(whole: Settings, site: str, name: str) -> str:
    """The site whose override of a setting, or of `method`, holds on `site`. Empty where none does."""
    return next((one for one in reversed(whole.sites_over(site)) if name in whole.sites[one]), "")
