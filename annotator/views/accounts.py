"""Signing in, and the pages behind one-time links."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from annotator import known_browsers
from annotator.models import User
from annotator.services import accounts, members, resets
from annotator.services.access import projects_of
from annotator.views.account_forms import NewAccountForm, NewPasswordForm, SignInForm
from classifier.errors import CallboxError


class SignIn(LoginView):
    template_name = "login.html"
    form_class = SignInForm

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_valid(form)
        known_browsers.remember(response, form.get_user())
        return response

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        status = 429 if form.has_error("__all__", "throttled") else 200
        return self.render_to_response(self.get_context_data(form=form), status=status)


@login_not_required
@never_cache
def first_account(request: HttpRequest, key: str) -> HttpResponse:
    if not accounts.first_account_key_is_valid(key):
        return _expired(request, "It has been used, or Callbox has printed a newer one since.")
    create = partial(accounts.create_first_account, key=key)
    return _let_in(request, NewAccountForm, create, "first_account.html")


@login_not_required
@never_cache
def join(request: HttpRequest, key: str) -> HttpResponse:
    """Only a POST joins, because chat programs open the links that they carry."""
    invitation = members.find_invitation(key)
    if invitation is None:
        return _expired(request, "It has been used or withdrawn, or has expired. Ask for another.")
    if not request.user.is_authenticated:
        create = partial(members.join_as_newcomer, key=key)
        return _let_in(request, NewAccountForm, create, "join.html", invitation=invitation)
    if request.method == "POST":
        return redirect("project", members.join(key=key, user=request.user).project_id)
    is_member = projects_of(request.user).contains(invitation.project)
    return render(request, "join.html", {"invitation": invitation, "is_member": is_member})


@login_not_required
@never_cache
def reset(request: HttpRequest, key: str) -> HttpResponse:
    found = resets.find(key)
    if found is None:
        return _expired(request, "It has been used or replaced, or has expired. Ask for another.")
    change = partial(resets.reset_password, key=key)
    return _let_in(request, NewPasswordForm, change, "reset.html", account=found.user)


def _let_in(
    request: HttpRequest,
    form_class: type[Form],
    admit: Callable[..., User],
    template: str,
    **context: Any,
) -> HttpResponse:
    """Show a form, and sign in the user that `admit` makes of its fields."""
    form = form_class(request.POST or None, label_suffix="")
    if form.is_valid():
        try:
            user = admit(**form.cleaned_data)
        except CallboxError as error:
            form.add_error(None, str(error))
        else:
            login(request, user)
            response = redirect("projects")
            known_browsers.remember(response, user)
            return response
    return render(request, template, {"form": form, **context})


def _expired(request: HttpRequest, reason: str) -> HttpResponse:
    return render(request, "link_expired.html", {"reason": reason}, status=404)
