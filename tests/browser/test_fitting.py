"""The site in Present, and the check of a beat's fit."""

from tests.browser.fitting import COURSE, faults_of, misfits, query_of


def test_the_site_presents_with_large_text_and_the_check_finds_each_kind_of_misfit(player):
    """The hosts share the boards, and test_lessons.py presents every beat in the app."""
    site = player
    with_table = next(place for place in COURSE if place.beat.highlight == "tables")
    assert not faults_of(site.go(f"{query_of(with_table)}&present=true"), with_table, least_text=18)
    place = next(place for place in COURSE if "Drag the tip" in place.beat.text)
    assert_finds_each_kind_of_misfit(site.go(f"{query_of(place)}&present=true"), place)
    place = next(place for place in COURSE if place.beat.highlight == "eigenvalues")
    site.go(f"{query_of(place)}&present=true")
    sheet = site.page.add_style_tag(content=".heatmap-label text { letter-spacing: 1em }")
    faults = misfits(site, place)
    sheet.evaluate("sheet => sheet.remove()")
    assert "touch" in " ".join(faults)


def assert_finds_each_kind_of_misfit(site, place):
    for style, fault in (
        (".sl-panel { translate: 0 400px }", "px off the screen"),
        (".sl-plot > canvas { height: 40px !important }", "is 40 px high"),
        (".sl-words { width: 9em; overflow: hidden; white-space: nowrap }", "is clipped"),
        (".xtitle { translate: 0 300px }", "the axis title"),
        (".sl-lesson { translate: 0 200px }", "overlaps"),
        ("[data-arrow] { display: none }", "it names"),
    ):
        assert misfits(site.rest(), place) == []
        sheet = site.page.add_style_tag(content=style)
        assert fault in " ".join(misfits(site, place)), style
        sheet.evaluate("sheet => sheet.remove()")
