from django.urls import include, path

from buzzar.packs.views import editor, importing, media, pages

urlpatterns = [
    path("", pages.pack_list, name="packs"),
    path("new", pages.new, name="new_pack"),
    path("import/", include(importing.urlpatterns)),
    path("<uuid:uid>/", editor.editor, name="pack"),
    path("<uuid:uid>/save", editor.save),
    path("<uuid:uid>/duplicate", pages.duplicate, name="duplicate_pack"),
    path("<uuid:uid>/export", importing.export, name="pack_export"),
    path("<uuid:uid>/delete", pages.delete, name="delete_pack"),
    path("<uuid:uid>/share", pages.share, name="share_pack"),
    path("shared/<uuid:key>", pages.shared, name="shared_pack"),
    path("starters/<slug:slug>", pages.starter, name="starter_pack"),
    path("media/for/<uuid:uid>", media.upload),
    path("media/<slug:media_id>", media.show, name="pack_media"),
    path("media/<slug:media_id>/small", media.show, {"small": True}, "pack_small_media"),
]
