from companion.table.screens.subscribers import MOST_SPECTATORS, STREAMS_PER_SEAT, Screens


class Stream:
    def __init__(self, screens, audience):
        self.sent, self.closed = [], False
        screens.attach(audience, self)

    def send(self, view):
        self.sent.append(view)

    def close(self):
        self.closed = True


def published():
    screens = Screens(starts=0)
    screens.publish({"red": (1, b'"a":1'), "code": (None, b'"a":1')})
    return screens, screens.audience("red"), screens.audience("code")


def test_only_a_change_is_sent_and_only_to_those_it_is_for():
    screens, red, code = published()
    phone, display, gone = Stream(screens, red), Stream(screens, code), Stream(screens, red)
    screens.detach(red, gone)
    screens.publish({"red": (1, b'"a":2'), "code": (None, b'"a":1')})
    assert phone.sent == [b'{"revision":1,"trouble":null,"a":1}', b'{"revision":2,"trouble":null,"a":2}']
    assert display.sent == gone.sent == phone.sent[:1]


def test_trouble_is_told_once():
    screens, red, _ = published()
    phone = Stream(screens, red)
    assert [screens.set_trouble("Full"), screens.set_trouble("Full")] == [True, False]
    assert phone.sent[1:] == [b'{"revision":2,"trouble":"Full","a":1}']


def test_a_phone_that_is_signed_out_loses_its_streams_even_one_that_was_just_opening():
    screens, red, _ = published()
    early = Stream(screens, red)
    screens.publish({"code": (None, b'"a":1')})
    late = Stream(screens, red)
    assert (early.closed, late.closed, late.sent) == (True, True, [])


def test_closing_ends_every_stream():
    screens, _, code = published()
    display = Stream(screens, code)
    screens.close()
    assert display.closed


def test_the_oldest_stream_of_its_own_kind_makes_way():
    screens, red, code = published()
    for audience, most in ((red, STREAMS_PER_SEAT), (code, MOST_SPECTATORS)):
        streams = [Stream(screens, audience) for _ in range(most + 1)]
        assert [each.closed for each in streams] == [True] + [False] * most
