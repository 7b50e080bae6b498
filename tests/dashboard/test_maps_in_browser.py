"""The maps in Chromium. The `tab` fixture fails a test if any request would leave localhost."""

import re
from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as TimedOut
from playwright.sync_api import expect

# The map's own deck.gl object, from the state of the React component that holds it.
DECK = """window.drawn = () => {
    const canvas = document.querySelector('#deckgl-overlay');
    let fiber = canvas?.[Object.keys(canvas).find(key => key.startsWith('__reactFiber'))];
    for (; fiber; fiber = fiber.return)
        for (let hook = fiber.memoizedState; hook; hook = hook.next)
            if (hook.memoizedState?.current?.deck?.isInitialized) return hook.memoizedState.current.deck;
};
window.rows = id => drawn()?.props.layers.find(layer => layer.id.startsWith(id))?.props.data;
window.arcs = () => JSON.stringify(rows('links'));
window.camera = () => ['longitude', 'latitude', 'zoom'].map(key => drawn().getViewports()[0][key]);"""


def open_map(tab, path):
    tab.add_init_script(DECK)
    tab.goto(path)
    tab.wait_for_function("rows('spots')?.length")
    settle(tab)


def settle(tab):
    expect(tab.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def point_of(tab, name):
    find = "name => drawn().getViewports()[0].project(rows('spots').find(spot => spot.name == name).at)"
    (x, y), box = tab.evaluate(find, name), tab.locator("#deckgl-overlay").bounding_box()
    return box["x"] + x, box["y"] + y


def click(tab, name):
    """deck.gl ignores a press that lasts over 250 ms, as one can on a busy machine with no GPU."""
    for _ in range(8):
        tab.mouse.click(*point_of(tab, name))
        with suppress(TimedOut):
            return tab.wait_for_function("location.search.includes('spot=')", timeout=8000)
    return pytest.fail(f"A click on {name} chose nothing.")


def test_a_click_on_a_spot_opens_it_and_the_url_shares_the_view(tab):
    open_map(tab, "/?region=beijing")
    expect(tab.get_by_text("Simulated data")).to_be_visible()
    tab.mouse.move(*point_of(tab, "Ming Tombs"))
    expect(tab.locator(".deck-tooltip")).to_contain_text(re.compile("Ming Tombs.*Likely"))
    click(tab, "Ming Tombs")
    panel = tab.locator(".st-key-panel")
    expect(panel).to_contain_text(re.compile("Likely.*Why.*Expected", re.DOTALL))
    expect(tab).to_have_url(re.compile(r"spot=Ming\+Tombs"))

    tab.get_by_role("slider").press("End")
    expect(tab).to_have_url(re.compile("day="))
    day = tab.get_by_test_id("stSliderThumbValue").inner_text()
    tab.reload()
    expect(panel).to_contain_text(day)
    expect(panel.get_by_role("combobox")).to_have_value("Ming Tombs")


def test_playing_changes_the_arcs_and_leaves_the_camera_where_the_user_put_it(tab):
    open_map(tab, "/network?region=beijing")
    fitted, (x, y) = tab.evaluate("camera()"), point_of(tab, "Ming Tombs")
    tab.mouse.move(x - 150, y + 60)
    tab.mouse.down()
    tab.mouse.move(x - 90, y + 20, steps=3)
    # A pause before letting go keeps the map from gliding on.
    tab.wait_for_timeout(400)
    tab.mouse.move(x - 90, y + 20)
    tab.mouse.up()
    tab.wait_for_timeout(600)
    moved = tab.evaluate("camera()")
    assert moved != pytest.approx(fitted, abs=1e-3)

    tab.get_by_role("button", name="Play").click()
    for _ in range(4):
        tab.wait_for_function("before => arcs() != before", arg=tab.evaluate("arcs()"))
    assert tab.evaluate("camera()") == pytest.approx(moved) and "linked=" not in tab.url

    tab.get_by_role("button", name="Pause").click()
    expect(tab.get_by_role("slider")).to_be_enabled()
    expect(tab).to_have_url(re.compile("linked="))
    settle(tab)
    paused = tab.evaluate("arcs()")
    tab.wait_for_timeout(700)
    assert tab.evaluate("arcs()") == paused and tab.evaluate("camera()") == pytest.approx(moved)

    click(tab, "Ming Tombs")
    expect(tab.locator(".st-key-panel")).to_contain_text("What moves with Ming Tombs")


def test_the_chosen_spot_follows_to_the_other_pages(tab):
    open_map(tab, "/reviews?region=beijing&spot=Ming+Tombs")
    expect(tab.locator(".st-key-panel")).to_contain_text("The reviews that weighed most")
    tab.get_by_role("link", name="Spillover").click()
    expect(tab.locator(".st-key-panel")).to_contain_text("When Ming Tombs is 10% busier")
    expect(tab.get_by_text("When hotel price rises")).to_be_visible()
    tab.get_by_role("slider").press("ArrowLeft")
    expect(tab).to_have_url(re.compile(r"spillover.*spot=Ming\+Tombs"))
