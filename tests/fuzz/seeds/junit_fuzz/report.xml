<?xml version="1.0"?><!DOCTYPE a><!-- c --><testsuites><testsuite name="s" failures="1">
<testcase classname="c" name="a &amp; é" time="1,234.5" lifecycle="informing"><failure message="x < y">&#27;[31m&#x41;<![CDATA[password="b" ]] https://a:b@c ]]></failure><system-out>o</system-out></testcase>
<testcase name='b'><skipped/></testcase><testcase><flakyError>-----BEGIN PRIVATE KEY-----
a
-----END PRIVATE KEY-----</flakyError></testcase><error/></testsuite></testsuites>
