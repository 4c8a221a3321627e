from emp_core.jit import kernel


def test_a_kernel_runs_where_nothing_can_be_cached():
    names = {}
    exec("def double(x): return 2 * x", names)  # like a read-only folder, this leaves numba no place
    assert kernel(names["double"])(21) == 42
