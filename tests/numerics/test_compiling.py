from sgdnumerics.compiling import generated_module, jit


def test_a_function_that_cannot_be_cached_is_still_compiled():
    scope = {}
    exec(compile("def double(x): return 2 * x", "/no/such/folder/module.py", "exec"), scope)
    assert jit()(scope["double"])(21) == 42


def test_generated_code_runs_where_the_cache_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "a file" / "below it"))
    assert jit()(generated_module("def triple(x): return 3 * x").triple)(14) == 42
