from sgdnumerics.compiling import jit


def test_a_function_that_cannot_be_cached_is_still_compiled():
    scope = {}
    exec(compile("def double(x): return 2 * x", "/no/such/folder/module.py", "exec"), scope)
    assert jit()(scope["double"])(21) == 42
