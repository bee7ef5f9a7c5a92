<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="things" tilewidth="96" tileheight="144" tilecount="35" columns="9">
 <tileoffset x="-16" y="8"/>
 <image source="things.png" width="864" height="576"/>
 <tile id="0"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="1"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="2"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="3"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="4"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="5"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="6"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="7"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="8"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="9"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="10"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="12" type="door"><properties><property name="solid" type="bool" value="true"/><property name="needs" value="key"/></properties></tile>
 <tile id="13"><properties><property name="name" value="open door"/></properties></tile>
 <tile id="14"><properties><property name="solid" type="bool" value="true"/></properties><animation><frame tileid="14" duration="130"/><frame tileid="15" duration="130"/><frame tileid="16" duration="130"/><frame tileid="17" duration="130"/></animation></tile>
 <tile id="18" type="pickup"><properties><property name="name" value="key"/></properties><animation><frame tileid="18" duration="160"/><frame tileid="19" duration="160"/><frame tileid="20" duration="160"/><frame tileid="21" duration="160"/></animation></tile>
 <tile id="22" type="pickup"><properties><property name="name" value="gem"/></properties><animation><frame tileid="22" duration="160"/><frame tileid="23" duration="160"/><frame tileid="24" duration="160"/><frame tileid="25" duration="160"/></animation></tile>
 <tile id="26"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="27"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="28"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="29"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="30"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="31"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="32"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="33"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="34"><properties><property name="solid" type="bool" value="true"/></properties></tile>
</tileset>
