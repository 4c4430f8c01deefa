from threadpoolctl import threadpool_info, threadpool_limits

from tests.search.groups.samples import certified


def test_a_search_leaves_the_users_setting_as_it_was():
    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        certified(jobs=2)
        assert threadpool_info() == before
