<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ site.language }}">
<id>{{ id }}</id>
<title>{{ site.title }}</title>
<subtitle>{{ site.description }}</subtitle>
<link rel="self" type="application/atom+xml" href="{{ site.base_url }}feed.xml"/>
<link rel="alternate" type="text/html" href="{{ site.base_url }}{{ site.post_list }}"/>
<updated>{{ entries[0].post.date }}T12:00:00Z</updated>
<author><name>{{ site.title }}</name></author>
{% for post, id, html in entries %}
<entry>
<id>{{ id }}</id>
<title>{{ post.title }}</title>
<link rel="alternate" type="text/html" href="{{ site.base_url }}{{ post.url }}"/>
{# Noon is the same day in nearly every reader's time zone. #}
<published>{{ post.date }}T12:00:00Z</published>
<updated>{{ post.date }}T12:00:00Z</updated>
{% if post.author %}
<author><name>{{ post.author }}</name></author>
{% endif %}
{% if post.description %}
<summary>{{ post.description }}</summary>
{% endif %}
<content type="html">{{ html|forceescape }}</content>
</entry>
{% endfor %}
</feed>
