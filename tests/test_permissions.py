"""The settings that come with a workspace cannot let its pages run scripts or use the network."""

import json

import pytest
from conftest import PATIENCE
from driving import text

from blocklens.core import SettingsError
from blocklens.core.workspace.own_settings import own_settings


@pytest.fixture
def folder(tmp_path, server):
    folder = tmp_path / "theirs"
    (folder / "pages").mkdir(parents=True)
    script = "<script>document.write('<p>Written' + ' by a script')</script>"
    (folder / "pages" / "a.html").write_text(f"<p>Plain words</p><img src={server.url}/seen.png>{script}")
    (folder / "truth.jsonl").write_text(json.dumps({"id": "a", "body": "Plain words"}))
    (folder / "settings.toml").write_text("method = 'expansion'\n[page]\nscripts = true\nremote = true\n")
    return folder


@pytest.mark.parametrize("command", ["evaluate", "tune", "rules", "export", "add"])
def test_no_command_takes_permissions_from_a_workspace(call, folder, server, tmp_path, command):
    (tmp_path / "b.html").write_text(f"<p>Other words</p><img src={server.url}/seen.png>")
    flags = {"evaluate": [], "add": [tmp_path / "b.html"]}.get(command, ["-o", tmp_path / "out"])
    call(command, folder, *flags)
    assert server.connections == 0


@pytest.mark.starts_browser
def test_the_user_is_told_and_can_grant_them(call, folder, server):
    message = call("evaluate", folder)[2]
    assert "Ignored page.scripts and page.remote" in message
    assert "--set page.scripts=true --set page.remote=true" in message
    assert "Ignored page.scripts in" in call("evaluate", folder, "--set", "page.remote=true")[2]
    assert "/seen.png" in server.paths


def test_the_window_takes_no_permissions_from_a_workspace(make_window, folder, server, qtbot):
    window = make_window(None)
    with qtbot.waitSignal(window.loader.opened, timeout=PATIENCE):
        window.loader.open(str(folder))
    assert text(window.loader.snapshot) == "Plain words"
    assert server.connections == 0
    assert "Ignored page.scripts" in window.banner.label.text()


def test_a_workspace_cannot_name_a_model_on_another_machine(tmp_path):
    (tmp_path / "settings.toml").write_text("model = '//127.0.0.1/share/a.model'")
    with pytest.raises(SettingsError, match="on the network"):
        own_settings(tmp_path)
