from cuecard.render.html.mathml import mathml


def test_a_less_than_sign_in_text_stays_text():
    assert "<mtext>a&lt;b</mtext><mo>+</mo>" in mathml(r"\text{a<b}+1", False)
