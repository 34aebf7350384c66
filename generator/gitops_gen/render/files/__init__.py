"""The last stage: objects become files, which are compared with the disk and then written."""

from gitops_gen.render.files.compare import Changes, compare
from gitops_gen.render.files.layout import lay_out
from gitops_gen.render.files.staging import staged
from gitops_gen.render.files.writer import exclusive, new_folder, write, write_new

__all__ = ["Changes", "compare", "exclusive", "lay_out", "new_folder", "staged", "write", "write_new"]
