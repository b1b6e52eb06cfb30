"""What counts as a secret."""

import pytest

from kgstore.privacy import holds_secrets, is_secret_name, is_withheld
from kgstore.schema import Overrides

SECRET = """password passwordHash password_hash PASSWD pwd userpassword hashedPassword ns0__password
    api_token token
    refreshToken APIKey apikey api_key private_key_pem clientSecret ssn SSN socialSecurityNumber creditCard
    credit_card_no card_number cvv recovery_codes password2 customer_password"""
ORDINARY = """name passport passengers bypass secretary token_count total_tokens passwordChangedAt
    has_password key
    keyword salt hash card_type_code lessons assn secret_identity public_key tokenizer number value"""


@pytest.mark.parametrize("key", SECRET.split())
def test_a_secret_is_known_by_its_name(key):
    assert is_secret_name("User", key)


@pytest.mark.parametrize("key", ORDINARY.split())
def test_a_name_that_only_resembles_one_is_read(key):
    assert not is_secret_name("User", key)


@pytest.mark.parametrize(
    ("label", "key", "secret"),
    [
        ("ApiKey", "value", True),
        ("Password", "hash", True),
        ("CreditCard", "number", True),
        ("CreditCard", "issuer", False),
        ("Token", "text", False),
    ],
)
def test_a_label_can_say_that_its_content_is_secret(label, key, secret):
    assert is_secret_name(label, key) == secret


@pytest.mark.parametrize(
    ("texts", "secret"),
    [
        (["$2b$12$" + "a" * 53], True),
        (["-----BEGIN RSA PRIVATE KEY-----"], True),
        (["000-12-3456", "000-65-4321", "unknown"], True),
        (["4111 1111 1111 1111", "5555555555554444", "378282246310005", "4012888888881881"], True),
        (["4111111111111112", "5555555555554444", "378282246310005", "4012888888881881"], False),
        (["555-123-4567", "$20"], False),
        ([], False),
    ],
)
def test_a_secret_is_known_by_its_values(texts, secret):
    assert holds_secrets(texts) == secret


def test_a_secret_is_allowed_for_one_label_and_an_exclusion_beats_that():
    allowed = Overrides(allow_secrets=["Coin.token", "pwd"], exclude_properties=["pwd"])
    assert not is_withheld(allowed, ["Asset", "Coin"], "token")
    assert is_withheld(allowed, ["Session"], "token")
    assert is_withheld(allowed, ["Coin"], "pwd")
