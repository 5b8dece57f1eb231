from companion.table.screens.subscribers import MOST_SPECTATORS, STREAMS_PER_SEAT, Screens

SHARED = {"s": 0}


class Stream:
    def __init__(self, screens, audience):
        self.sent, self.closed = [], False
        screens.attach(audience, self)

    def send(self, view):
        self.sent.append(view.whole())

    def close(self, replaced):
        self.closed = True


def published():
    screens = Screens(starts=0)
    screens.publish(SHARED, {"red": (1, {"a": 1}), "code": (None, {"a": 1})})
    return screens, screens.audience("red"), screens.audience("code")


def test_only_a_change_is_sent_and_only_to_those_it_is_for():
    screens, red, code = published()
    phone, display, gone = Stream(screens, red), Stream(screens, code), Stream(screens, red)
    screens.detach(red, gone)
    screens.publish(SHARED, {"red": (1, {"a": 2}), "code": (None, {"a": 1})})
    assert phone.sent == [
        b'{"revision":1,"trouble":null,"s":0,"a":1}',
        b'{"revision":2,"trouble":null,"s":0,"a":2}',
    ]
    assert display.sent == gone.sent == phone.sent[:1]


def test_trouble_is_told_once():
    screens, red, _ = published()
    phone = Stream(screens, red)
    assert [screens.set_trouble("Full"), screens.set_trouble("Full")] == [True, False]
    assert phone.sent[1:] == [b'{"revision":2,"trouble":"Full","trouble_said":"Full","s":0,"a":1}']


def test_a_phone_that_is_signed_out_loses_its_streams_even_one_that_was_just_opening():
    screens, red, _ = published()
    early = Stream(screens, red)
    screens.publish(SHARED, {"code": (None, {"a": 1})})
    late = Stream(screens, red)
    assert (early.closed, late.closed, late.sent) == (True, True, [])


def test_closing_ends_every_stream_and_signs_nobody_out():
    screens, _, code = published()
    display = Stream(screens, code)
    screens.close()
    assert (display.closed, screens.audience("code")) == (True, code)


def test_the_oldest_stream_of_its_own_kind_makes_way():
    screens, red, code = published()
    for audience, most in ((red, STREAMS_PER_SEAT), (code, MOST_SPECTATORS)):
        streams = [Stream(screens, audience) for _ in range(most + 1)]
        assert [each.closed for each in streams] == [True] + [False] * most
