"""The extraction methods. A new one is a module with a `Method`, and an entry here."""

from blocklens.core.methods import expansion, sampling
from blocklens.core.methods.auto import body as auto
from blocklens.core.methods.regions import body as regions

METHODS = {method.name: method for method in (auto.METHOD, regions.METHOD, sampling.METHOD, expansion.METHOD)}
DEFAULT_METHOD = "auto"
