"""Forms from each template language's manual. In each, `hit` means the member of `Item` and not its namesake."""

import pytest
from links import links_in

ANGULAR = """
--- page.ts
import { Component } from "@angular/core";
class Item { hit = 1 } class Other { hit = 2 }
@Component({ templateUrl: "./page.component.html" }) export class Page { item: Item }
--- page.component.html
"""
GO = """
--- main.go
package main
import "html/template"
type Item struct{ Hit int }
type Other struct{ Hit int }
type Page struct{ Item *Item; Other *Other; Grid [][]Item }
func show(t *template.Template) { t.ExecuteTemplate(nil, "page.gohtml", Page{}) }
--- page.gohtml
"""
THYMELEAF = """
--- Pages.java
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
class Item { public int hit; public List<Item> parts; } class Other { public int hit; }
@Controller class Pages {
  @GetMapping("/") String show(Model model) { model.addAttribute("item", new Item()); return "page"; }
}
--- templates/page.html
<html xmlns:th="http://www.thymeleaf.org" th:lang="en">
"""
RAZOR = """
--- Item.cs
using System.Collections.Generic;
class Item { public int Hit { get; set; } public List<Item> Parts { get; set; } }
class Other { public int Hit { get; set; } }
--- Page.cshtml
"""
ERB = """
--- item.rb
class Item; def hit; end; end
class Other; def hit; end; end
--- app/views/pages/show.html.erb
"""
FORMS = [
    (ANGULAR, '<p [@fade]="item.hit"></p>'),
    (ANGULAR, '<p (@fade.done)="item.hit = 0"></p>'),
    (ANGULAR, '<p bind-title="item.hit" [id]="1"></p>'),
    (ANGULAR, "<p i18n>{item.hit, plural, =0 {none} other {some}}</p>"),
    (ANGULAR, "@let text = 'a@b;' + item.hit;"),
    (GO, "{{ (index .Grid 0 1).Hit }}"),
    (GO, "{{ (and .Other .Item).Hit }}"),
    (GO, "{{ if $item := .Item }}{{ else }}{{ $item.Hit }}{{ end }}"),
    (THYMELEAF, "[[|It has ${item.hit}|]]"),
    (THYMELEAF, "[[@{/items(id=${item.hit})}]]"),
    (THYMELEAF, '<p th:object="${item}"><b th:text="${#object.hit}"></b></p>'),
    (THYMELEAF, '<script>/*[# th:each="part : ${item.parts}"]*/ [[${part.hit}]] /*[/]*/</script>'),
    (RAZOR, "@model Item\n@Html.TextBoxFor(m => m.Hit)"),
    (RAZOR, "@model IEnumerable<Item>\n@Html.DisplayNameFor(m => m.Hit)"),
    (RAZOR, '@model Item\n<input asp-for="Parts[0].Hit" />'),
    (RAZOR, '@model Item\n<select asp-items="Model.Hit"></select>'),
    (RAZOR, '@model Item\n<partial name="_Row" for="Hit" />'),
    (ERB, "<%= Item.new.hit =%>\n<%= 1 %>"),
]


@pytest.mark.parametrize(("files", "form"), FORMS, ids=[form for _, form in FORMS])
def test_a_form_names_the_member(make_project, files, form):
    project = make_project(files + form + "\n")
    path = files.rpartition("--- ")[2].partition("\n")[0]
    targets = [row.rpartition("#")[2].lower() for row in links_in(project, path)]
    assert [target for target in targets if target.endswith(".hit")] == ["item.hit"]
    assert not project.session().snapshot.facts(path).problem
