from playwright.sync_api import expect


def test_a_round_by_keyboard_under_a_name_full_of_markup(lab):
    page = lab.run(
        "from twentyone_widget import play_table\n"
        'play_table(name="<b>$x$</b>", cards="9 9 9 6 10 10 8 7 7")'
    )
    panel = page.locator(".t21")
    panel.get_by_role("button", name="Deal").press("Enter")
    expect(panel.get_by_role("button", name="Take")).to_be_focused()
    expect(panel.get_by_role("img", name="face-down card")).to_have_count(3)
    page.keyboard.press("Enter")
    expect(panel.get_by_role("status")).to_contain_text("You have 20.")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(panel.get_by_role("status")).to_contain_text("<b>$x$</b> wins with 20!")
    expect(panel.get_by_role("img", name="9, the hidden card")).to_have_count(3)
    expect(panel.get_by_role("status")).to_be_focused()
