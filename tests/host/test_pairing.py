import pytest

from companion.errors import NotFound
from companion.host.pairing import MOST_WAITING, SECONDS, Pairing


def test_digits_expire():
    now = 0
    pairing = Pairing(lambda: now)
    offer = pairing.offer("tv")
    assert (pairing.find(offer.digits), pairing.collect(offer.ticket)) == (offer, None)
    now = SECONDS
    assert pairing.find(offer.digits) is None
    with pytest.raises(NotFound):
        pairing.collect(offer.ticket)


def test_digits_typed_at_the_last_moment_still_let_the_tv_in():
    now = 0
    pairing = Pairing(lambda: now)
    offer = pairing.offer("tv")
    now = SECONDS - 0.1
    pairing.grant(pairing.find(offer.digits), "CODE")
    now += 1.5
    assert pairing.collect(offer.ticket) == "CODE"
    now += SECONDS
    with pytest.raises(NotFound):
        pairing.collect(offer.ticket)


def test_a_page_that_keeps_asking_pushes_out_only_its_own_digits():
    pairing = Pairing()
    offer = pairing.offer("tv")
    others = [pairing.offer("phone") for _ in range(100)]
    assert pairing.find(offer.digits) is offer
    assert sum(pairing.find(each.digits) is each for each in others) == 3


def test_only_so_many_digits_work_at_once():
    pairing = Pairing()
    offers = [pairing.offer(str(address)) for address in range(100)]
    assert sum(pairing.find(each.digits) is each for each in offers) == MOST_WAITING
