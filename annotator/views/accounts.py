"""The page behind the one-time link that a new installation prints."""

from typing import Any

from django import forms
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UsernameField
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from annotator.models import User
from annotator.services import accounts
from classifier.errors import CallboxError


def _new_password(label: str) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, strip=False, widget=widget)


class FirstAccountForm(forms.Form):
    """Not Django's own form, which refuses a name that `callbox token` has already created."""

    username = UsernameField(max_length=150, validators=[User.username_validator])
    password = _new_password("Password")
    repeated = _new_password("Password again")

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        validate_password(password, User(username=self.cleaned_data.get("username", "")))
        return password

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if "password" in given and given.get("repeated") != given["password"]:
            self.add_error("repeated", "The two passwords differ.")
        return given


@login_not_required
@never_cache
def first_account(request: HttpRequest, key: str) -> HttpResponse:
    if not accounts.first_account_key_is_valid(key):
        return render(request, "first_account_expired.html", status=404)
    form = FirstAccountForm(request.POST or None, label_suffix="")
    if form.is_valid():
        given = form.cleaned_data
        try:
            user = accounts.create_first_account(
                key=key, username=given["username"], password=given["password"]
            )
        except CallboxError as error:
            form.add_error(None, str(error))
        else:
            login(request, user)
            return redirect("projects")
    return render(request, "first_account.html", {"form": form})
