"""The stages that turn a cluster's specification into files."""
