"""The forms of the pages that come before signing in."""

from typing import Any, cast

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UsernameField
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest

from annotator import known_browsers
from annotator.errors import ThrottledError
from annotator.models import User
from annotator.services import throttle


class SignInForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        request = cast(HttpRequest, self.request)
        username = self.cleaned_data.get("username", "")
        limits = throttle.sign_in_limits(
            username=username,
            address=request.META["REMOTE_ADDR"],
            known_browser=known_browsers.recognise(request, username),
        )
        try:
            with throttle.guess(limits):
                return super().clean()
        except ThrottledError as error:
            raise forms.ValidationError(str(error), code="throttled") from error


def _new_password(label: str) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, strip=False, widget=widget)


class NewPasswordForm(forms.Form):
    password = _new_password("Password")
    repeated = _new_password("Password again")

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        validate_password(password)
        return password

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if "password" in given and given.pop("repeated", None) != given["password"]:
            self.add_error("repeated", "The two passwords differ.")
        return given


class NewAccountForm(NewPasswordForm):
    """Not Django's own form, which refuses a name that `callbox token` has already created."""

    username = UsernameField(max_length=150, validators=[User.username_validator])
    field_order = ("username",)
