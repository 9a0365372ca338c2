<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests">
<testsuite name="pytest" errors="0" failures="3" skipped="0" tests="5" time="0.068">
<testcase classname="tests.test_cart" name="test_empty_cart" time="0.000" />
<testcase classname="tests.test_cart" name="test_rounds_to_cents" time="0.001"><failure message="assert 23.788099999999996 == 23.79&#10; +  where 23.788099999999996 = total([19.99], tax=0.19)">tests/test_cart.py:9: in test_rounds_to_cents
    assert total([19.99], tax=0.19) == 23.79
E   assert 23.788099999999996 == 23.79
E    +  where 23.788099999999996 = total([19.99], tax=0.19)</failure></testcase>
<testcase classname="tests.test_cart" name="test_unknown_code_is_ignored" time="0.000"><failure message="KeyError: 'SPRING'">tests/test_cart.py:13: in test_unknown_code_is_ignored
    assert discount(50, "SPRING") == 50
           ^^^^^^^^^^^^^^^^^^^^^^
shop.py:5: in discount
    return price * {"TEN": 0.9}[code]
                   ^^^^^^^^^^^^^^^^^^
E   KeyError: 'SPRING'</failure></testcase>
<testcase classname="tests.test_catalog" name="test_plain_title" time="0.000" />
<testcase classname="tests.test_catalog" name="test_drops_punctuation" time="0.001"><failure message="AssertionError: assert 'mug,-red' == 'mug-red'&#10;  &#10;  - mug-red&#10;  + mug,-red&#10;  ?    +">tests/test_catalog.py:9: in test_drops_punctuation
    assert slug("Mug, red") == "mug-red"
E   AssertionError: assert 'mug,-red' == 'mug-red'
E     
E     - mug-red
E     + mug,-red
E     ?    +</failure></testcase></testsuite></testsuites>
