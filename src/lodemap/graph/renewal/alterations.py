"""Works out what an altered definition takes with it, and who may use it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from posixpath import basename

from lodemap.graph.renewal import exposure
from lodemap.graph.renewal.exposure import Unbounded, family_of
from lodemap.graph.renewal.leads import A_COMPARISON, Leads
from lodemap.graph.renewal.meanings import State
from lodemap.graph.renewal.outline import file_key
from lodemap.resolve.values import ALL_SPACES, Instance
from lodemap.syntax.facts import (
    CLASS_KINDS,
    DEFINITION,
    EXTENSION,
    FUNCTION_KINDS,
    HIDDEN,
    NAMESPACE_KINDS,
    PARTIAL,
    Definition,
    FileFacts,
)


class Alterations:
    """Each is followed in both states: who used the old definition counts, and so does who uses the new one."""

    def __init__(self, states: tuple[State, State], leads: Leads) -> None:
        self.keys: set[str] = set()
        self.names: set[str] = set()
        self.dispatched: set[str] = set()  # the names of the members whose calls may land in other overrides now
        self.inherited_from: set[str] = set()  # the files of the ancestors of altered classes
        self._states = states
        self._leads = leads

    def alter(self, path: str, key: str) -> None:
        """A definition, and all that it holds."""
        if key in self.keys:
            return
        self.keys.add(key)
        self._leads.spend(A_COMPARISON)
        self._leads.mark_stale(path)
        for state in self._states:
            if (outline := state.outline(path)) and (definition := outline.definitions.get(key)):
                self._follow(state, definition)
                for inner in outline.inner[definition]:
                    self.alter(path, outline.keys[inner])

    def rebind(self, state: State, scope: Definition, name: str) -> None:
        """A scope binds a name that it did not, or no longer does, or in another way."""
        facts, resolver = scope.file, state.resolver
        exposure.require_traceable(facts)
        bindings = state.outline_of(facts).bindings(scope).get(name, [])
        bound = [facts.definitions[binding[3]] for binding in bindings if binding[0] == DEFINITION]
        for definition in bound:
            self._follow_name(state, definition, is_published=scope.shared is not None and definition.kind != "method")
        has_alias = len(bound) < len(bindings)
        is_borrowed = has_alias or any(d.outer is not scope for d in bound)
        is_for_rules = not all(d.name and d.name in name for d in bound)  # a key such as `<init>`
        if scope.kind in CLASS_KINDS or scope.kind in FUNCTION_KINDS:
            if is_borrowed or is_for_rules or any(d.kind == "type_parameter" for d in bound):
                self._alter_class(state, resolver.classes.owner(scope) if scope.kind == "impl" else scope)
            return
        if has_alias and not resolver.rules[facts.language].dynamic:  # it may bring extensions or traits into scope
            self._leads.reimport(facts.path)
        if scope.shared is not None and not bound:  # an import that only its own file sees
            return
        if (is_for_rules and not is_borrowed) or not exposure.is_spellable(name):
            self._alter_module(scope)
        elif is_borrowed:
            found = resolver.scopes.declared(scope, name, ALL_SPACES)
            self._lead_to_users(state, facts, name, found.definitions if found else ())

    def _alter_class(self, state: State, definition: Definition | None) -> None:
        """With all its parts. None is a class from outside the project."""
        if definition is None:
            raise Unbounded
        for part in state.resolver.classes.parts(definition):
            exposure.require_traceable(part.file)
            self.alter(part.file.path, state.key_of(part))

    def _alter_module(self, scope: Definition) -> None:
        if scope.shared is not None:
            raise Unbounded
        self.alter(scope.file.path, file_key(scope.file.path))

    def _follow(self, state: State, definition: Definition) -> None:
        facts = definition.file
        exposure.require_traceable(facts, definition)
        if not definition.index:
            self._follow_file(state, facts)
        elif definition.index == facts.exports:
            self.alter(facts.path, file_key(facts.path))
        if definition.kind in CLASS_KINDS:
            self._follow_class(state, definition)
        if definition.shared is not None:
            self._follow_namespace(state, definition)
        self._follow_name(state, definition)

    def _follow_file(self, state: State, facts: FileFacts) -> None:
        leads, family = self._leads, family_of(facts)
        others = [path for path in leads.texts.paths(family) if path not in leads.edited and path != facts.path]
        for word in exposure.words_for_file(state.resolver, facts, others):
            leads.search_imports(family, word)
        for word in state.resolver.rules[facts.language].import_words(facts):
            leads.follow_imports(word, leads.listed_importers([word]))
        name = basename(facts.path)
        if family == "cfamily" and leads.texts_having(family, name).keys() - {facts.path}:
            raise Unbounded  # a header decides what all see that include it, however indirectly
        if facts.language == "kotlin":  # Java names its top level after the file
            leads.search(facts, "Kt", rf"(?i)\b{re.escape(name.partition('.')[0])}Kt\b")

    def _follow_class(self, state: State, block: Definition) -> None:
        classes = state.resolver.classes
        whole = classes.owner(block) if block.receiver else classes.parts(block)[0]
        says_more = whole is block or block.bases or block.wildcards or block.decorators or block.type_parameters
        if block.flags & EXTENSION or not says_more:
            return  # it only holds members, each of which is followed itself
        self._alter_class(state, whole)
        is_structural = block.kind == "interface" and state.resolver.rules[block.file.language].structural_interfaces
        for ancestor in (each.definition for each in classes.ancestors(whole or block) if isinstance(each, Instance)):
            self.inherited_from.update(d.file.path for d in (*classes.parts(ancestor), *classes.attachments(ancestor)))
            for name, members in classes.table(ancestor).items():
                if any(member.kind == "method" and state.hierarchy.overridden(member) for member in members):
                    self.dispatched.add(name)
                if is_structural:  # other methods of that name may begin or cease to implement it
                    self._leads.follow(name)

    def _follow_namespace(self, state: State, scope: Definition) -> None:
        family, words = family_of(scope.file), (scope.shared or "").split(".")
        for depth, word in enumerate(words, 1):
            before, after = (each.resolver.namespaces.exists(family, ".".join(words[:depth])) for each in self._states)
            if word and before != after:
                if family == "ecmascript":  # `declare module`, whose name is spelt in another way
                    raise Unbounded
                self._leads.search_imports(family, word)
        for name in state.outline_of(scope.file).bindings(scope):
            self.rebind(state, scope, name)

    def _follow_name(self, state: State, d: Definition, is_published: bool = False) -> None:
        """Leads to the files that may name a definition, and alters its class if it matters to others too."""
        outer, resolver = d.outer, state.resolver
        if not d.name or outer is None:
            return
        if d.kind == "type_parameter" and outer.kind not in NAMESPACE_KINDS:  # what has it is altered too
            return
        if d.receiver and d.kind in CLASS_KINDS:  # it has its class's name, but only a guess means the block
            self.names.add(d.name)
            return
        owner, is_extension = resolver.classes.owner(d), (d.flags | outer.flags) & EXTENSION
        holder, is_member = owner or outer, not is_extension and exposure.is_member(d)
        if is_member and not exposure.goes_by_name(resolver, d, owner):
            self._alter_class(state, owner if outer.kind == "impl" else holder)
        self.dispatched.add(d.name)
        if d.flags & PARTIAL and d.file.language == "ruby" and resolver.classes.parts(d)[0] is not d:
            return  # nearly every file reopens its gem's module
        if not d.flags & HIDDEN:
            self.names.add(d.name)
        if d.kind == "constructor" and is_member:  # whoever calls it holds its class
            return
        for name in exposure.names_made_by(d):
            self._leads.follow(name)
        is_in_altered = holder.file.path in self._leads.stale and state.key_of(holder) in self.keys
        is_free = is_published or is_extension or (d.receiver and owner is None)
        if not is_free and (is_in_altered or (holder.kind in FUNCTION_KINDS and not is_member)):
            self._lead_to_searchers(state, d)
            return
        if not is_member and not exposure.is_spellable(d.name):
            self._alter_module(outer)
        for name in exposure.names_at_sites(resolver, d):
            self._lead_to_users(state, d.file, name, [d])

    def _lead_to_searchers(self, state: State, d: Definition) -> None:
        """Whoever reaches it through the altered thing around it is found by that. Some languages need no such way."""
        leads = self._leads
        languages = leads.snapshot.languages
        for name in exposure.names_at_sites(state.resolver, d):
            leads.follow(name, [p for p in leads.files_naming(name) if exposure.is_searched_for(d, languages.get(p))])
        if d.file.language == "python":
            for word, pattern in exposure.spellings(state.resolver, d, d.name):
                leads.search(d.file, word, pattern)

    def _lead_to_users(self, state: State, home: FileFacts, name: str, meant: Iterable[Definition]) -> None:
        leads, rules = self._leads, state.resolver.rules[home.language]
        leads.follow(name)
        if name in rules.unnamed_exports:
            leads.follow(name, leads.listed_importers(rules.import_words(home)))
        for definition in meant:
            for word, pattern in exposure.spellings(state.resolver, definition, name):
                leads.search(definition.file, word, pattern)
            if exposure.is_named_in_imports(definition):
                leads.search_imports(family_of(home), name)
            if definition.kind == "trait":  # to import it is to see its methods
                for member in definition.names or ():
                    leads.follow(member)
