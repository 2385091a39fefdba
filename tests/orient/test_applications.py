ANDROID = """
    --- settings.gradle.kts
    include(":app", ":core")
    --- app/build.gradle.kts
    dependencies {
        implementation("androidx.activity:activity-compose:1.9.0")
    }
    --- app/src/main/AndroidManifest.xml
    <manifest xmlns:android="http://schemas.android.com/apk/res/android">
      <application android:name="shop.ShopApplication">
        <activity android:name=".Settings" />
        <activity android:name=".ui.Home">
          <intent-filter><category android:name="android.intent.category.LAUNCHER" /></intent-filter>
        </activity>
      </application>
    </manifest>
    --- app/src/main/kotlin/shop/ShopApplication.kt
    package shop
    class ShopApplication : Application()
    --- app/src/main/kotlin/shop/Settings.kt
    package shop
    class Settings : Activity()
    --- app/src/main/kotlin/shop/data/Home.kt
    package shop.data
    class Home
    --- app/src/main/kotlin/shop/ui/Home.kt
    package shop.ui

    class Home : Activity()
    --- core/build.gradle.kts
    --- core/src/main/AndroidManifest.xml
    <manifest />
"""

FLUTTER = """
    --- pubspec.yaml
    name: till
    dependencies:
      flutter: {sdk: flutter}
      flutter_riverpod: any
    --- lib/main.dart
    import 'start.dart';
    void main() => start();
    --- lib/start.dart
    import 'package:flutter/widgets.dart';
    void start() => runApp(Text('till'));
"""


def entry_points(codemap):
    return [(entry.what, entry.path, entry.line) for entry in codemap.entry_points]


def test_an_android_application_starts_where_its_manifest_says(make_project):
    codemap = make_project(ANDROID).api.map()
    assert codemap.frameworks == ["Android Jetpack"]
    assert entry_points(codemap) == [
        ("Android launcher activity Home", "app/src/main/kotlin/shop/ui/Home.kt", 3),
        ("Android application class ShopApplication", "app/src/main/kotlin/shop/ShopApplication.kt", 2),
    ]


def test_a_flutter_application_starts_at_its_main_function_and_at_run_app(make_project):
    codemap = make_project(FLUTTER).api.map()
    assert codemap.frameworks == ["Flutter", "Riverpod"]
    assert entry_points(codemap) == [
        ("Flutter application till", "lib/main.dart", 2),
        ("Flutter application", "lib/start.dart", 2),
    ]
