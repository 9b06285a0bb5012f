from django.urls import path

from rooms.branding import views
from rooms.branding.models import LegalPage

urlpatterns = [
    path("branding/<slug:version>/<str:name>", views.branding_file, name="branding_file"),
    *(path(slug, views.legal_page, {"slug": slug}, slug) for slug in LegalPage.Slug.values),
]
