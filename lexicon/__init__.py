"""Find the complex nominals of a corpus, interpret them, and build an RDF lexicon.

>>> import lexicon
>>> lexicon.classify(["statua di pietra"]).select("relation", "order").row(0)
('OP', 'TL')

`__init__.pyi` lists the public names. Each is imported on first use, so that the command line starts at once.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
