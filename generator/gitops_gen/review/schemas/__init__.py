"""The definitions of custom kinds: upstream's pinned CRDs, from a folder or from the cache."""

from gitops_gen.review.schemas.store import available_crds, fingerprint, pull

__all__ = ["available_crds", "fingerprint", "pull"]
