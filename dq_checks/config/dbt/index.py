"""Resolves `ref()` and `source()`."""

from collections.abc import Iterable, Mapping

from dq_checks.config.dbt.manifest import Manifest, Placed, Reference
from dq_checks.config.dbt.project import Project
from dq_checks.config.dbt.resources import SECTIONS, Resource, resources_in, undeclared
from dq_checks.config.node import Node
from dq_checks.config.sources import file_documents


class Index:
    def __init__(self, manifest: Manifest, declared: Iterable[Resource]) -> None:
        self._manifest = manifest
        self._declared = {(resource.project, name): resource for resource in declared for name in resource.references}
        self._searched: set[Project] = set()

    def place(self, resource: Resource) -> Placed:
        return self._manifest.resources.get(resource.references[0]) or resource.placed

    def find(self, reference: Reference, node: Node, project: Project) -> Resource:
        if (project, reference) not in self._declared and project not in self._searched:
            self._search(project)
        if (project, reference) not in self._declared:  # kept, since making it parses the model's code
            self._declared[project, reference] = undeclared(reference, node, project)
        return self._declared[project, reference]

    def resolve(self, reference: Reference, node: Node, project: Project) -> Placed:
        if reference in self._manifest.resources:
            return self._manifest.resources[reference]
        resource = self.find(reference, node, project)
        # Outside a project, ref('shop/orders') is simply an asset's key.
        is_key = not (resource.entries or project.root or reference.source) or "/" in reference.name
        return Placed(resource.placed.key, None) if is_key else self.place(resource)

    def _search(self, project: Project) -> None:
        """The config may be only part of a project. What is wrong in the rest is not its problem."""
        self._searched.add(project)
        for file in project.files(["model", "seed", "snapshot"], [".yml", ".yaml"]):
            for document in file_documents(file, []):
                sections = document.entries("") if isinstance(document.value, Mapping) else {}
                found = (
                    resource
                    for key in SECTIONS
                    if key in sections
                    for resource in resources_in(key, sections[key], project)
                )
                for resource in found:
                    for reference in resource.references:
                        self._declared.setdefault((project, reference), resource)
